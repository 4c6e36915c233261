package lockstep

import (
	"hash/crc64"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/sim/link"
)

// A bot is a scripted player and its link to the server, on either clock.
// It records what the study measures.
type bot struct {
	cfg      Config
	client   *Client
	up, down *link.Link
	rng      *rand.Rand
	now      time.Duration

	script []time.Duration // when it gives each command
	given  int

	seat     uint8
	lastTurn time.Duration // when the latest turn, or the start, arrived
	done     bool
	digest   uint64   // of every turn played
	opening  []played // the commands that the comparison with dead reckoning replays

	// Its measures. Traffic counts inputs and turns, not the two frames of joining.
	bytesUp, bytesDown, framesDown int
	locks                          int
	locked                         time.Duration
	answered                       int           // its own commands that were played
	response                       time.Duration // summed over those
}

type played struct {
	at time.Duration // in game time
	Command
}

// newBot gives bot n the same script and stalls under every algorithm.
func newBot(cfg Config, algorithm Algorithm, n int) *bot {
	b := &bot{cfg: cfg, rng: rand.New(rand.NewPCG(cfg.Seed, uint64(n)))}
	b.up, b.down = b.newLink(), b.newLink()
	for range cfg.commands() {
		b.script = append(b.script, b.upTo(cfg.window()))
	}
	slices.Sort(b.script)
	b.client = Join(1, algorithm, b, func(frame []byte) {
		if b.client != nil {
			b.bytesUp += len(frame)
		}
		b.up.Send(b.now, frame)
	})
	return b
}

// newLink puts one stall at a random time in each equal part of the game.
func (b *bot) newLink() *link.Link {
	cfg := link.Config{Latency: b.cfg.Latency, Ordered: true}
	for i := range time.Duration(b.cfg.Stalls) {
		part := b.cfg.window() / time.Duration(b.cfg.Stalls)
		start := i*part + b.upTo(part-b.cfg.Stall)
		cfg.Stalls = append(cfg.Stalls, link.Stall{Start: start, End: start + b.cfg.Stall})
	}
	return link.New(cfg, 0)
}

func (b *bot) upTo(limit time.Duration) time.Duration {
	return time.Duration(b.rng.Int64N(int64(limit)))
}

// step gives the commands that are due, plays the turns that have arrived, and
// hands to deliver the bytes that have crossed the uplink.
func (b *bot) step(now time.Duration, deliver func([]byte) error) error {
	b.now = now
	for ; b.given < len(b.script) && b.script[b.given] <= now; b.given++ {
		b.client.Give(randomMove(b.rng, b.given).order())
	}
	for data, _, ok := b.down.Receive(now); ok; data, _, ok = b.down.Receive(now) {
		if err := b.client.Receive(data); err != nil {
			return err
		}
	}
	for data, _, ok := b.up.Receive(now); ok; data, _, ok = b.up.Receive(now) {
		if err := deliver(data); err != nil {
			return err
		}
	}
	return nil
}

// next returns when step next has work.
func (b *bot) next() time.Duration {
	next := never
	if b.given < len(b.script) {
		next = b.script[b.given]
	}
	for _, l := range [...]*link.Link{b.up, b.down} {
		if at, ok := l.Next(); ok {
			next = min(next, at)
		}
	}
	return next
}

func (b *bot) Start(seat uint8) {
	b.seat = seat
	b.lastTurn = b.now
}

var digestTable = crc64.MakeTable(crc64.ISO)

func (b *bot) Play(turn uint32, commands []Command) bool {
	// A wait under a tenth of a turn is the noise of real timers, not a lock.
	if wait := b.now - b.lastTurn - b.cfg.Turn; wait > b.cfg.Turn/10 {
		b.locks++
		b.locked += wait
	}
	b.lastTurn = b.now

	encoded := frame{kind: turnFrame, number: turn, commands: commands}.encode()
	b.digest = crc64.Update(b.digest, digestTable, encoded)
	b.bytesDown += len(encoded)
	b.framesDown++
	for _, c := range commands {
		if c.Seat == b.seat {
			b.answered++
			b.response += b.now - b.script[moveOf(c.Order).serial]
		}
		if at := time.Duration(turn) * b.cfg.Turn; at <= replicatedSpan {
			b.opening = append(b.opening, played{at, c})
		}
	}
	b.done = turn == b.cfg.turns()
	return !b.done
}
