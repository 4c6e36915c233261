package train

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// The demo city's hours for training and testing, as in the two-phase paper.
const (
	DemoTrainHour = 0
	DemoTestHour  = 8
)

// Open returns the traces at paths, and sets the options that say where they
// came from. With no paths it returns the demo city, and chooses its training
// hour and its NPCs unless others are given.
func (o *Options) Open(paths []string, layout ingest.Options, npcFile, mapName string) ([]trace.Source, error) {
	var err error
	if o.NPCs, err = ingest.LoadNPCs(npcFile, mapName); err != nil {
		return nil, err
	}
	if o.Demo = len(paths) == 0; o.Demo {
		if o.Window = cmp.Or(o.Window, trace.Hour(DemoTrainHour)); npcFile == "" {
			o.NPCs = data.CityNPCs()
		}
		return []trace.Source{data.CitySource(data.CitySeed)}, nil
	}
	if o.Layout, err = json.Marshal(layout); err != nil {
		return nil, err
	}
	sources, err := ingest.Sources(paths, layout)
	// The models name their traces in full, so that they are found from any folder.
	for i := 0; i < len(sources) && err == nil; i++ {
		sources[i].Name, err = filepath.Abs(sources[i].Name)
	}
	return sources, err
}

// Choose selects what to score models on: a window of the traces at paths, the
// zero window being the whole. With no paths it rereads what training read. For
// the demo city, and with no training, the zero window is then its test hour.
// What layout leaves open is as it was in training.
func Choose(models []*predictor.Model, t *predictor.Training, paths []string, layout ingest.Options, w trace.Window) (*Selection, error) {
	layout, err := Layout(t, layout)
	if err != nil {
		return nil, err
	}
	switch {
	case len(paths) > 0:
		sources, err := ingest.Sources(paths, layout)
		return Select(models, sources, cmp.Or(w, trace.Whole())), err
	case t == nil || t.Demo:
		return Select(models, []trace.Source{data.CitySource(data.CitySeed)}, cmp.Or(w, trace.Hour(DemoTestHour))), nil
	}
	return reread(models, t, w, layout)
}

// Layout returns layout, with what it leaves open as it was in training, if there was one.
func Layout(t *predictor.Training, layout ingest.Options) (ingest.Options, error) {
	var saved ingest.Options
	if t != nil && t.Layout != nil {
		if err := json.Unmarshal(t.Layout, &saved); err != nil {
			return layout, fmt.Errorf("the models' record of how their traces were read is damaged: %w", err)
		}
	}
	return layout.Or(saved), nil
}
