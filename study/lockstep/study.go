package lockstep

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

// A Result is a whole study.
type Result struct {
	Synthetic bool    `json:"synthetic"` // always true: players and units are scripted
	TCP       bool    `json:"tcp"`
	Clients   int     `json:"clients"`
	Turns     uint32  `json:"turns"`
	TurnMS    float64 `json:"turn_ms"`
	Stalls    int     `json:"stalls"`
	StallMS   float64 `json:"stall_ms"`
	LatencyMS float64 `json:"latency_ms"`
	Seed      uint64  `json:"seed"`

	FrameLock Outcome `json:"frame_lock"`
	GameTurn  Outcome `json:"game_turn"`
	// DeadReckoning has the units asked for, and a tenth and a hundredth of them, fewest first.
	DeadReckoning []Replication `json:"dr"`
}

// An Outcome is one game under one algorithm.
type Outcome struct {
	Measures
	Downlink
	Commands int     `json:"commands"` // that every client played, in the same order
	Seconds  float64 `json:"seconds"`  // that the game took
	// Paper is nil unless the settings are the paper's.
	Paper *Measures `json:"paper,omitempty"`
}

// Measures are the paper's, for one client over the whole game: the mean of all clients.
type Measures struct {
	BytesDown float64 `json:"bytes_down"`
	BytesUp   float64 `json:"bytes_up"`
	LockedMS  float64 `json:"locked_ms"` // spent waiting for turns that were due
	Locks     float64 `json:"locks"`
	// ResponseMS is the mean time from giving a command to playing it, or 0 with no commands.
	ResponseMS float64 `json:"response_ms"`
}

// Downlink is what one client receives, in bytes a second.
type Downlink struct {
	Payload float64 `json:"payload_bytes_per_s"`
	Wire    float64 `json:"wire_bytes_per_s"` // with IPv4 headers, and TCP's or UDP's
}

// tcpOverhead is the IPv4 and TCP headers, without options, on each frame.
const tcpOverhead = 40

// Run plays one game under each algorithm, with the same commands and stalls.
// It fails if two clients of a room play different turns.
func Run(ctx context.Context, cfg Config) (Result, error) {
	if err := cfg.validate(); err != nil {
		return Result{}, err
	}
	r := Result{
		Synthetic: true, TCP: cfg.TCP, Clients: cfg.Clients, Turns: cfg.turns(), TurnMS: milliseconds(cfg.Turn),
		Stalls: cfg.Stalls, StallMS: milliseconds(cfg.Stall), LatencyMS: milliseconds(cfg.Latency), Seed: cfg.Seed,
	}
	games, playing := errgroup.WithContext(ctx)
	for outcome, algorithm := range map[*Outcome]Algorithm{&r.FrameLock: FrameLock{}, &r.GameTurn: GameTurn{}} {
		games.Go(func() error {
			bots, err := play(playing, cfg, algorithm)
			if err == nil {
				*outcome, err = measure(bots)
			}
			return err
		})
	}
	if err := games.Wait(); err != nil {
		return Result{}, cmp.Or(ctx.Err(), err)
	}
	if cfg.isPaper() { // its table 1
		r.FrameLock.Paper = &Measures{BytesDown: 372_000, BytesUp: 372_000, LockedMS: 110_000, Locks: 110, ResponseMS: 183.33}
		r.GameTurn.Paper = &Measures{BytesDown: 372_000, BytesUp: 24_000, LockedMS: 20_000, Locks: 20, ResponseMS: 116.66}
	}
	var err error
	r.DeadReckoning, err = replicate(ctx, cfg)
	if err != nil {
		return Result{}, err
	}
	return r, nil
}

// play runs one room to the end of its game, and returns its players.
func play(ctx context.Context, cfg Config, algorithm Algorithm) ([]*bot, error) {
	bots := make([]*bot, cfg.Clients)
	for i := range bots {
		bots[i] = newBot(cfg, algorithm, i)
	}
	if cfg.TCP {
		return bots, playTCP(ctx, cfg.rules(algorithm), bots)
	}
	return bots, playVirtual(ctx, cfg.rules(algorithm), bots)
}

func measure(bots []*bot) (Outcome, error) {
	var bytesUp, bytesDown, framesDown, locks, answered int
	var locked, response, elapsed time.Duration
	for i, b := range bots {
		if !b.done || b.digest != bots[0].digest {
			return Outcome{}, fmt.Errorf("client %d fell out of step", i+1)
		}
		bytesUp += b.bytesUp
		bytesDown += b.bytesDown
		framesDown += b.framesDown
		locks += b.locks
		locked += b.locked
		elapsed += b.lastTurn
		answered += b.answered
		response += b.response
	}
	n := float64(len(bots))
	return Outcome{
		Measures: Measures{
			BytesDown: float64(bytesDown) / n, BytesUp: float64(bytesUp) / n,
			LockedMS: milliseconds(locked) / n, Locks: float64(locks) / n,
			ResponseMS: milliseconds(response) / float64(max(answered, 1)),
		},
		Downlink: Downlink{
			Payload: float64(bytesDown) / elapsed.Seconds(),
			Wire:    float64(bytesDown+tcpOverhead*framesDown) / elapsed.Seconds(),
		},
		Commands: answered, Seconds: elapsed.Seconds() / n,
	}, nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
