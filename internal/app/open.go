package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// The demo city's hours for training and testing, as in the two-phase paper.
const (
	demoTrainHour = 0
	demoTestHour  = 8
)

// An Input says which traces a command reads, and how.
type Input struct {
	Paths  []string // files or folders
	Layout ingest.Options
}

// listed returns the input with its folders' files in their place, so that no folder is
// searched twice. Paths that cannot be listed are left for the reading to report.
func (in Input) listed() Input {
	if files, err := ingest.Files(in.Paths); err == nil {
		in.Paths = files
	}
	return in
}

// open returns the traces to train on, and sets the options that say where they
// came from. With no paths it returns the demo city, and chooses its training
// hour and its NPCs unless others are given.
func (t *Training) open(ctx context.Context, o *train.Options) ([]trace.Source, error) {
	var err error
	o.NPCs, err = ingest.LoadNPCs(t.NPCFile, t.Map)
	if err != nil {
		return nil, err
	}
	o.Demo = len(t.Paths) == 0
	if o.Demo {
		o.Window = cmp.Or(o.Window, trace.Hour(demoTrainHour))
		if t.NPCFile == "" {
			o.NPCs = data.CityNPCs()
		}
		return []trace.Source{data.CitySource(data.CitySeed)}, nil
	}
	o.Layout, err = json.Marshal(t.Layout)
	if err != nil {
		return nil, err
	}
	in := t.listed()
	if err := in.declare(&o.Config, o.Fields, nil); err != nil {
		return nil, err
	}
	layout := WithColumns(t.Layout, append([]predictor.Class{{Fields: o.Fields}}, o.Config.Classes...))
	layout.NeedFacing = field.Has(o.Fields, field.FacingName)
	sources, err := ingest.Sources(ctx, in.Paths, layout)
	// The models name their traces in full, so that they are found from any folder.
	for i := 0; i < len(sources) && err == nil; i++ {
		sources[i].Name, err = filepath.Abs(sources[i].Name)
	}
	return sources, err
}

// Choose selects what to score models on: a window of the input, the
// zero window being the whole. With no paths it rereads what training read. For
// the demo city, and with no training, the zero window is then its test hour.
func Choose(ctx context.Context, models []*predictor.Model, t *predictor.Training, in Input, w trace.Window) (*Selection, error) {
	layout, err := Layout(t, in.Layout)
	if err != nil {
		return nil, err
	}
	switch {
	case len(in.Paths) > 0:
		sources, err := ingest.Sources(ctx, in.Paths, layout)
		return Select(models, sources, cmp.Or(w, trace.Whole())), err
	case t == nil || t.Demo:
		return Select(models, []trace.Source{data.CitySource(data.CitySeed)}, cmp.Or(w, trace.Hour(demoTestHour))), nil
	}
	return reread(ctx, models, t, w, in.Layout.Or(*layout.Remembered)) // for those files, the flags are no guess
}

// WithColumns returns a layout that also reads the columns of some classes' fields.
func WithColumns(layout ingest.Options, classes []predictor.Class) ingest.Options {
	layout.Extra = nil
	for _, class := range classes {
		for _, f := range class.Fields {
			layout.KeepVel = layout.KeepVel || f.Name == field.VelName
			for _, name := range f.Columns() {
				if !slices.ContainsFunc(layout.Extra, func(e ingest.Extra) bool { return e.Name == name }) {
					layout.Extra = append(layout.Extra, ingest.Extra{Name: name, Discrete: f.Kind == predictor.Discrete})
				}
			}
		}
	}
	return layout
}

// Layout returns layout, with the flags of a training, if there was one, for what it and a file leave open.
func Layout(t *predictor.Training, layout ingest.Options) (ingest.Options, error) {
	var saved ingest.Options
	if t != nil && t.Layout != nil {
		if err := json.Unmarshal(t.Layout, &saved); err != nil {
			return layout, fmt.Errorf("the models' record of how their traces were read is damaged: %w", err)
		}
	}
	layout.Remembered = &saved
	return layout, nil
}
