package train

import (
	"context"
	"errors"
	"time"

	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

// A Scenario is the link and the crowd that predictors are compared on.
// The zero Scenario is a perfect link, and the traces as they were recorded.
type Scenario struct {
	Link link.Config // in each direction
	// Avatars, if set, is the size of the [sim.Crowd] that the tracks play in.
	Avatars int
}

// RealLink returns the link that the commands advise for by default.
func RealLink() link.Config {
	return link.Config{Latency: 50 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.02}
}

func (s Scenario) validate() error {
	if s.Link.Loss == 1 {
		return errors.New("nothing can be compared on a link that loses every packet")
	}
	return sim.Network{Link: s.Link}.Validate()
}

// worlds returns what is simulated of some traces.
func (s Scenario) worlds(ctx context.Context, traces []*trace.Trace) ([]trace.Source, error) {
	if s.Avatars == 0 || len(traces) == 0 {
		return sourcesOf(traces), nil
	}
	world, err := sim.Crowd(sourcesOf(traces), s.Avatars).Load(ctx)
	if err != nil {
		return nil, err
	}
	return []trace.Source{trace.Loaded(world)}, nil
}
