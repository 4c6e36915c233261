package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/modelfile"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// A Simulation is a trial on some traces.
type Simulation struct {
	Scoring
	Trial
	Overlay int    // places in which all tracks play; 0 to keep the traces apart
	Avatars int    // the size of the crowd in which they all play, in place of an overlay
	Dump    string // a file for what the receiver shows, if any
	Packets string // a file for the sender's packets, if any
}

// Run carries out the simulation.
func (s *Simulation) Run(ctx context.Context, progress Progress) (*sim.Report, error) {
	in := s.listed()
	if err := in.declare(&s.Plan.Config, s.Fields, s.Given); err != nil {
		return nil, err
	}
	models, training, err := s.Models(len(s.Paths) == 0)
	if err != nil {
		return nil, err
	}
	in.Layout, err = s.Reading(in.Layout, models, training)
	if err != nil {
		return nil, err
	}
	selection, err := Choose(ctx, models, training, in, s.Window)
	if err != nil {
		return nil, err
	}
	sources := selection.Sources()
	plan, err := s.Settle(ctx, models, training, sources)
	if err != nil {
		return nil, selection.Explain(err)
	}
	files := len(sources)
	outputs := s.outputs(plan)
	for _, out := range outputs {
		if err := s.canWrite(out, plan, sources); err != nil {
			return nil, err
		}
	}
	sources = progress.through("simulating", sources)
	places := 0
	if s.oneWorld() {
		world, err := s.world(sources).Load(ctx)
		if err != nil {
			return nil, err
		}
		sources = []trace.Source{trace.Loaded(world)}
		places = min(s.Overlay, len(world.Tracks))
	}
	result, err := plan.Run(ctx, sources)
	if errors.Is(err, sim.ErrNothingShown) && plan.Config.InterestRadius > 0 {
		err = fmt.Errorf("%w: no avatar is within --interest-radius of another in its world; if a column such as level is no world, give --columns world=-", err)
	}
	if err != nil {
		return nil, selection.Explain(err)
	}
	result.InSample = selection.InSample()
	result.Overlay = places
	if s.oneWorld() {
		result.Files = files
		result.OtherTick *= files // they share the world's tick
	}
	for _, out := range outputs {
		if err := whole.Write(out.path, func(w io.Writer) error { return out.write(ctx, sources[0], w) }); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (s *Simulation) oneWorld() bool { return s.Overlay > 0 || s.Avatars > 0 }

func (s *Simulation) world(sources []trace.Source) trace.Source {
	if s.Avatars > 0 {
		return sim.Crowd(sources, s.Avatars)
	}
	return sim.Overlay(sources, s.Overlay)
}

// An output is a file that shows one replay in full.
type output struct {
	what, path string
	write      func(context.Context, trace.Source, io.Writer) error
}

func (s *Simulation) outputs(plan *sim.Plan) []output {
	outputs := []output{{"a dump", s.Dump, plan.Dump}, {"a list of packets", s.Packets, plan.WritePackets}}
	return slices.DeleteFunc(outputs, func(out output) bool { return out.path == "" })
}

// canWrite reports why an output cannot show a plan on the sources, or should not be written to its path.
func (s *Simulation) canWrite(out output, p *sim.Plan, sources []trace.Source) error {
	target, _ := os.Stat(out.path) // a file that is missing is no folder
	var names []string
	for _, source := range sources {
		names = append(names, source.Name)
	}
	switch {
	case len(sources) != 1 && !s.oneWorld():
		return fmt.Errorf("%s shows one trace, and there are %d: name one, such as %s, or give --overlay", out.what, len(sources), names[0])
	case target != nil && target.IsDir():
		return fmt.Errorf("%s is a folder, and %s is a file", out.path, out.what)
	case ingest.Reads(names, s.Layout, out.path) || filepath.Ext(out.path) == modelfile.Ext:
		return fmt.Errorf("%s: %s would overwrite its own trace or a model", out.path, out.what)
	case s.Dump == s.Packets:
		return errors.New("--dump and --packets name the same file")
	case out.path == s.Packets && len(p.Models) > 1:
		return errors.New("a list of packets shows one sender: name one --predictor")
	case len(p.Thresholds) > 1 || len(p.Latencies) > 1:
		return fmt.Errorf("%s shows one threshold and one latency", out.what)
	case p.Config.InterestRadius > 0:
		return fmt.Errorf("%s shows one receiver, so it takes no interest radius", out.what)
	}
	return whole.Check(out.path)
}
