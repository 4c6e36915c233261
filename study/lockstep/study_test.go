package lockstep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func run(t *testing.T, cfg Config) Result {
	t.Helper()
	r, err := Run(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// brief is a game of ten clients that is quick on either clock.
func brief() Config {
	return Config{Clients: 10, Turn: 20 * time.Millisecond, Duration: time.Second, Rate: 300, Units: 1, Seed: 1}
}

// Each expected figure is worked out from the settings, as docs/lockstep.md does.
func TestPaperExperiment(t *testing.T) {
	r := run(t, PaperConfig())
	lock, timer := r.FrameLock, r.GameTurn
	for name, tt := range map[string]struct{ got, want, tolerance float64 }{
		"frame lock bytes down": {lock.BytesDown, 36_000*10 + 12_000*10, 0},
		"frame lock bytes up":   {lock.BytesUp, lock.Paper.BytesUp, 0},
		"frame lock locks":      {lock.Locks, 200, 0.08},
		"frame lock time":       {lock.LockedMS, 850 * lock.Locks, 0.03},
		"frame lock length":     {lock.Seconds, 3600 + lock.LockedMS/1000, 0.001},
		"frame lock commands":   {float64(lock.Commands), 12_000, 0},
		"game turn bytes down":  {timer.BytesDown, lock.BytesDown, 0},
		"game turn bytes up":    {timer.BytesUp, timer.Paper.BytesUp, 0},
		"game turn locks":       {timer.Locks, 10, 0},
		"game turn time":        {timer.LockedMS, 9500, 0.02},
		"game turn response":    {timer.ResponseMS, 50 + 20.0/3600*500, 0.05},
		"game turn length":      {timer.Seconds, 3600, 0},
	} {
		if math.Abs(tt.got/tt.want-1) > tt.tolerance {
			t.Errorf("%s = %v, want %v", name, tt.got, tt.want)
		}
	}
	few, many := r.DeadReckoning[0], r.DeadReckoning[2]
	if few.Units != 10 || many.Units != 1000 || few.Payload > timer.Payload || many.Payload < timer.Payload {
		t.Errorf("lockstep's %v B/s should lie between dr's %+v and %+v", timer.Payload, few, many)
	}
}

func TestLatencyBeyondATurnSlowsOnlyFrameLock(t *testing.T) {
	cfg := brief()
	cfg.Latency = 15 * time.Millisecond
	r := run(t, cfg)
	if r.FrameLock.Locks != 50 || r.FrameLock.LockedMS != 50*10 || r.GameTurn.Locks != 0 || r.GameTurn.Paper != nil {
		t.Errorf("frame lock %+v, game turn %+v", r.FrameLock, r.GameTurn)
	}
}

func TestEveryCommandIsPlayedWhateverTheSettings(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	upTo := func(limit time.Duration) time.Duration { return time.Duration(rng.Int64N(int64(limit))) }
	for seed := range uint64(30) {
		cfg := Config{
			Clients: 1 + rng.IntN(8), Turn: 10*time.Millisecond + upTo(time.Second), Duration: 2 * time.Minute, Rate: maxRate * rng.Float64(),
			Stalls: rng.IntN(6), Stall: upTo(maxDelay), Latency: upTo(time.Second), Units: 1, Seed: seed,
		}
		r := run(t, cfg)
		if want := cfg.Clients * cfg.commands(); r.FrameLock.Commands != want || r.GameTurn.Commands != want {
			t.Errorf("%+v: %d and %d commands were played, want %d", cfg, r.FrameLock.Commands, r.GameTurn.Commands, want)
		}
		if diff := cmp.Diff(r, run(t, cfg)); diff != "" {
			t.Errorf("%+v gave two results: %s", cfg, diff)
		}
	}
}

func TestStudyOverTCP(t *testing.T) {
	t.Parallel()
	cfg := brief()
	cfg.TCP = true
	cfg.Stalls = 1
	cfg.Stall = 100 * time.Millisecond
	r := run(t, cfg)
	for _, o := range []Outcome{r.FrameLock, r.GameTurn} {
		// On a busy machine the last commands can miss the last turn.
		if o.Commands == 0 || o.BytesDown != float64(10*(50+o.Commands)) || o.Locks == 0 {
			t.Errorf("outcome %+v", o)
		}
	}
}

func TestClientsOutOfStepAreAnError(t *testing.T) {
	bots, err := play(t.Context(), brief(), GameTurn{})
	if err != nil {
		t.Fatal(err)
	}
	for i, b := range bots {
		b.Play(b.cfg.turns(), []Command{{Seat: MaxPlayers, Order: Order{byte(i / 9)}}})
	}
	if _, err := measure(bots); !strings.Contains(fmt.Sprint(err), "client 10 fell out of step") {
		t.Errorf("error %v", err)
	}
}

func TestUnitsObeyTheirOwnGroupsCommands(t *testing.T) {
	cfg := Config{Clients: 2, Seed: 1}
	order := move{group: 3, x: 1 << 15, y: 1 << 15}
	idle, ordered := unitTrace(cfg, 20, nil), unitTrace(cfg, 20, []played{{time.Second, Command{1, order.order()}}})
	for i, track := range ordered.Tracks {
		last := len(track.Samples) - 1
		end := track.Samples[last].Pos
		if addressed := i == 23 || i == 33; addressed && end.Sub(order.goal()).Norm() > groupRadius ||
			!addressed && end != idle.Tracks[i].Samples[last].Pos {
			t.Errorf("unit %d ends at %v", i, end)
		}
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	for _, tcp := range []bool{false, true} {
		cfg := PaperConfig()
		cfg.TCP = tcp
		cfg.Duration = maxDuration
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(20*time.Millisecond, cancel)
		if _, err := Run(ctx, cfg); !errors.Is(err, context.Canceled) {
			t.Errorf("tcp %v: error %v", tcp, err)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for want, change := range map[string]func(*Config){
		"1 to 64 clients":    func(c *Config) { c.Clients = 0 },
		"a turn must last":   func(c *Config) { c.Turn = 0 },
		"duration must":      func(c *Config) { c.Duration = -1 },
		"too short":          func(c *Config) { c.Duration, c.Turn = time.Second, time.Second },
		"rate must":          func(c *Config) { c.Rate = math.NaN() },
		"stalls must":        func(c *Config) { c.Stalls = -1 },
		"a stall must":       func(c *Config) { c.Stall = -1 },
		"fewer or shorter":   func(c *Config) { c.Stalls = math.MaxInt },
		"latency must":       func(c *Config) { c.Latency = time.Hour },
		"units must":         func(c *Config) { c.Units = math.MaxInt },
		"for a shorter game": func(c *Config) { c.Turn, c.Duration = time.Millisecond, maxDuration },
	} {
		cfg := PaperConfig()
		change(&cfg)
		if _, err := Run(t.Context(), cfg); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}
