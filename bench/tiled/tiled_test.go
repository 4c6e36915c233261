package tiled

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/trace"
)

var smallWorld = sync.OnceValues(func() (*World, error) {
	return NewWorld(context.Background(), []trace.Source{trace.Loaded(play.Random(1, 4, 600))}, nil, nil)
})

func TestPeersMeasureTheLinksOfTheirLayout(t *testing.T) {
	world, err := smallWorld()
	if err != nil {
		t.Fatal(err)
	}
	const avatars = 200 // so that each stays for 100 ticks
	perfect, perfectErr := world.Run(t.Context(), Case{Joining, avatars, "delta"})
	lossy, lossyErr := world.Run(t.Context(), Case{Lossy, avatars, "delta"})
	if err := errors.Join(perfectErr, lossyErr); err != nil {
		t.Fatal(err)
	}
	if perfect.Loss != 0 || lossy.Loss < 0.005 || lossy.Loss > 0.2 {
		t.Errorf("the loss is %g on perfect links, and %g on lossy ones", perfect.Loss, lossy.Loss)
	}
	tick := world.Entropy.Config().Tick
	if later := lossy.RoundTrip - perfect.RoundTrip; later < 2*tick || later > 3*tick {
		t.Errorf("lossy round trips are longer by %v, at a tick of %v", later, tick)
	}
}

func TestWallTimePercentiles(t *testing.T) {
	var timing Timing
	for n := range time.Duration(200) {
		timing.Ticks = append(timing.Ticks, Span{Wall: 200 - n})
	}
	if p99, worst := timing.Wall(0.99), timing.Wall(1); p99 != 198 || worst != 200 {
		t.Errorf("got %d and %d", p99, worst)
	}
}

func TestGoAndCDoTheSameWork(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil && os.Getenv("CI") == "" {
		t.Skip("no C compiler:", err)
	}
	world, err := smallWorld()
	if err != nil {
		t.Fatal(err)
	}
	driver, err := world.BuildDriver(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for c, seen := range map[Case][2]float64{
		{One, 200, "path"}:      {199.9, 200.1},
		{Near, 500, "dr"}:       {35, 60},
		{Crowd, 100, "path"}:    {98.9, 99.1},
		{Crowd, 150, "delta"}:   {127.9, 128.1},
		{Crowd, 150, "entropy"}: {127.9, 128.1},
	} {
		fromGo, err := world.Run(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		fromC, err := driver.Run(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		if fromGo.Updates == 0 || fromGo.Updates != fromC.Updates || len(fromGo.Ticks) != len(fromC.Ticks) {
			t.Errorf("%+v: Go wrote %d updates in %d ticks, and C %d in %d", c, fromGo.Updates, len(fromGo.Ticks), fromC.Updates, len(fromC.Ticks))
		}
		if fromGo.Seen < seen[0] || fromGo.Seen > seen[1] {
			t.Errorf("%+v: a receiver sees %g avatars, want within %v", c, fromGo.Seen, seen)
		}
	}
}
