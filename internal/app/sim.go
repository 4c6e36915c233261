package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/mlreckon/mlreckon/internal/modelfile"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// A Simulation is a trial on some traces.
type Simulation struct {
	Scoring
	Trial
	Dump string // a file for what the receiver shows, if any
}

// Run carries out the simulation.
func (s *Simulation) Run(ctx context.Context, progress Progress) (*sim.Report, error) {
	models, training, err := s.Models(len(s.Paths) == 0)
	if err != nil {
		return nil, err
	}
	selection, err := Choose(models, training, s.Input, s.Window)
	if err != nil {
		return nil, err
	}
	sources := selection.Sources()
	plan, err := s.Settle(ctx, models, training, sources)
	if err != nil {
		return nil, selection.Explain(err)
	}
	if s.Dump != "" {
		if err := canDump(plan, sources, s.Dump); err != nil {
			return nil, err
		}
	}
	result, err := plan.Run(ctx, progress.through("simulating", sources))
	if err != nil {
		return nil, selection.Explain(err)
	}
	result.InSample = selection.InSample()
	if s.Dump != "" {
		err = whole.Write(s.Dump, func(w io.Writer) error { return plan.Dump(ctx, sources[0], w) })
	}
	return result, err
}

// canDump reports why [sim.Plan.Dump] cannot show a plan on the sources, or
// should not be written to path.
func canDump(p *sim.Plan, sources []trace.Source, path string) error {
	if len(sources) != 1 {
		return fmt.Errorf("a dump shows one trace, and there are %d: name one file", len(sources))
	}
	// A file that is missing is neither a folder nor the same as another.
	target, _ := os.Stat(path)
	input, _ := os.Stat(sources[0].Name)
	switch {
	case target != nil && target.IsDir():
		return fmt.Errorf("%s is a folder, and a dump is a file", path)
	case os.SameFile(target, input) || filepath.Ext(path) == modelfile.Ext:
		return fmt.Errorf("%s: the dump would overwrite its own trace or a model", path)
	case len(p.Thresholds) > 1 || len(p.Latencies) > 1:
		return errors.New("a dump shows one threshold and one latency")
	case p.Config.InterestRadius > 0:
		return errors.New("a dump shows one receiver, so it takes no interest radius")
	}
	return nil
}
