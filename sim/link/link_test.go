package link_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/sim/link"
)

const ms = time.Millisecond

type delivery struct {
	number  int
	arrived time.Duration
}

// carry sends n numbered packets, one a millisecond, and returns all that arrive.
func carry(cfg link.Config, seed uint64, n int) []delivery {
	l := link.New(cfg, seed)
	var got []delivery
	drain := func(now time.Duration) {
		for packet, at, ok := l.Receive(now); ok; packet, at, ok = l.Receive(now) {
			got = append(got, delivery{int(binary.BigEndian.Uint32(packet)), at})
		}
	}
	var packet [4]byte
	for i := range n {
		binary.BigEndian.PutUint32(packet[:], uint32(i))
		l.Send(time.Duration(i)*ms, packet[:])
		drain(time.Duration(i) * ms)
	}
	drain(math.MaxInt64)
	return got
}

func Example() {
	l := link.New(link.Config{Latency: 50 * time.Millisecond}, 1)
	l.Send(0, []byte("hello"))

	_, _, early := l.Receive(49 * time.Millisecond)
	next, _ := l.Next()
	packet, arrived, _ := l.Receive(time.Second)
	fmt.Println(early, next, string(packet), arrived)
	// Output: false 50ms hello 50ms
}

func TestPerfectLinkDeliversAtOnce(t *testing.T) {
	l := link.New(link.Config{}, 1)
	l.Send(ms, []byte("a"))
	if packet, at, ok := l.Receive(ms); !ok || string(packet) != "a" || at != ms {
		t.Errorf("Receive = %q, %v, %v", packet, at, ok)
	}
	if at, ok := l.Next(); ok {
		t.Errorf("an empty link has an arrival at %v", at)
	}
}

func TestJitter(t *testing.T) {
	const n = 5000
	for _, cfg := range []link.Config{
		{Latency: 50 * ms, Jitter: 20 * ms},
		{Latency: 5 * ms, Jitter: 20 * ms},
		{Latency: 50 * ms, Jitter: 20 * ms, Ordered: true},
	} {
		got := carry(cfg, 1, n)
		var numbers []int
		var delays []time.Duration
		for i, d := range got {
			numbers = append(numbers, d.number)
			delays = append(delays, d.arrived-time.Duration(d.number)*ms)
			if i > 0 && d.arrived < got[i-1].arrived {
				t.Fatalf("%+v: arrival %d is earlier than the one before", cfg, i)
			}
		}
		if inOrder := slices.IsSorted(numbers); inOrder != cfg.Ordered {
			t.Errorf("%+v: in order = %v", cfg, inOrder)
		}
		slices.Sort(numbers)
		if distinct := len(slices.Compact(numbers)); distinct != n || len(got) != n {
			t.Errorf("%+v: %d packets arrived, %d distinct, want %d", cfg, len(got), distinct, n)
		}
		lo, hi := max(0, cfg.Latency-cfg.Jitter), cfg.Latency+cfg.Jitter
		least, most := slices.Min(delays), slices.Max(delays)
		if least < lo || most > hi || most < hi-ms || !cfg.Ordered && least > lo+ms {
			t.Errorf("%+v: delays span %v to %v, want %v to %v", cfg, least, most, lo, hi)
		}
	}
}

func TestLoss(t *testing.T) {
	const n, tolerance = 200_000, 0.05
	for _, tt := range []struct{ loss, burst, wantRun float64 }{
		{0.1, 0, 1 / 0.9},
		{0.1, 1, 1 / 0.9},
		{0.1, 5, 5},
		{0.9, 2, 9},
		{1, 3, n},
	} {
		got := carry(link.Config{Loss: tt.loss, Burst: tt.burst}, 2, n)
		runs, next := 0.0, 0
		for _, d := range append(got, delivery{number: n}) {
			if d.number != next {
				runs++
			}
			next = d.number + 1
		}
		lost := float64(n - len(got))
		if math.Abs(lost/n/tt.loss-1) > tolerance || math.Abs(lost/runs/tt.wantRun-1) > tolerance {
			t.Errorf("%+v: lost %.4f in runs of %.2f", tt, lost/n, lost/runs)
		}
	}
}

func TestDuplicate(t *testing.T) {
	if got := len(carry(link.Config{Duplicate: 0.25}, 3, 20_000)); got < 24_700 || got > 25_300 {
		t.Errorf("%d packets arrived, want about 25000", got)
	}
}

func TestStallsHoldPacketsUntilTheyEnd(t *testing.T) {
	cfg := link.Config{Latency: ms, Stalls: []link.Stall{
		{Start: 7 * ms, End: 8 * ms}, {Start: 3 * ms, End: 5 * ms}, {Start: 2 * ms, End: 4 * ms},
	}}
	want := []delivery{{0, ms}, {1, 5 * ms}, {2, 5 * ms}, {3, 5 * ms}, {4, 5 * ms}, {5, 6 * ms}, {6, 8 * ms}, {7, 8 * ms}, {8, 9 * ms}}
	if got := carry(cfg, 1, len(want)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var rough = link.Config{Latency: 50 * ms, Jitter: 10 * ms, Loss: 0.05, Burst: 3, Duplicate: 0.01}

func TestSeedDecidesDeliveries(t *testing.T) {
	if !slices.Equal(carry(rough, 1, 500), carry(rough, 1, 500)) {
		t.Error("one seed gave two results")
	}
	if slices.Equal(carry(rough, 1, 500), carry(rough, 2, 500)) {
		t.Error("two seeds gave one result")
	}
}

// ticker returns a function that sends one packet and receives all that are due.
func ticker(cfg link.Config) func() {
	l, packet, now := link.New(cfg, 1), make([]byte, 64), time.Duration(0)
	return func() {
		now += 16 * ms
		l.Send(now, packet)
		for ok := true; ok; {
			_, _, ok = l.Receive(now)
		}
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	tick := ticker(rough)
	if allocs := testing.AllocsPerRun(1, func() {
		for range 10_000 {
			tick()
		}
	}); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestValidate(t *testing.T) {
	if err := rough.Validate(); err != nil {
		t.Error(err)
	}
	for want, cfg := range map[string]link.Config{
		"latency":   {Latency: -1},
		"jitter":    {Jitter: 2 * link.MaxDelay},
		"loss":      {Loss: math.NaN()},
		"burst":     {Burst: 0.5},
		"duplicate": {Duplicate: 2},
		"stall":     {Stalls: []link.Stall{{Start: 2, End: 1}}},
	} {
		if err := cfg.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: error %v, want one naming %s", cfg, err, want)
		}
	}
}

func BenchmarkPacket(b *testing.B) {
	for name, cfg := range map[string]link.Config{"perfect": {}, "rough": rough} {
		b.Run(name, func(b *testing.B) {
			tick := ticker(cfg)
			for b.Loop() {
				tick()
			}
		})
	}
}
