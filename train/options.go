package train

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// DefaultHoldout is the share of the data that the command holds out.
const DefaultHoldout = 0.15

// Options says what to train. The zero value trains every model on everything,
// with defaults derived from the traces, and holds nothing out.
type Options struct {
	Models  []string     // from [Fittable]; none means all that the game can use
	Window  trace.Window // of each trace; zero means the whole
	Holdout float64      // share of the data kept for the summary, up to a half
	Seed    uint64

	// Scenario is what the recommendation and the summary are for.
	Scenario Scenario
	// Test, if set, is scored in place of the held-out part.
	Test []*trace.Trace

	// Config is the sender to train for. Its tick is the traces', and its
	// look-ahead is rounded to whole ticks.
	Config predictor.Config
	// Fields is what snapshots carry of every class, unless the Config has Classes.
	// With none, that is the position and any facing.
	Fields []predictor.Field
	// With a Latency or a rate, lead and path aim for the least error.
	Latency time.Duration

	// For the two-phase models.
	Step       time.Duration   // rounded to whole ticks; 0 chooses it by messages
	Features   features.Inputs // "" chooses them by hit rate
	ViewRadius float64
	NPCs       []trace.NPC

	// Demo and Layout go into each model's [predictor.Training].
	Demo   bool
	Layout json.RawMessage

	// Progress, if set, is told what share of each stage is done.
	Progress func(stage string, share float64)
}

func (o *Options) validate() error {
	for _, name := range o.Models {
		if !slices.Contains(Fittable(), name) {
			return fmt.Errorf("no model is called %q; they are %s", name, strings.Join(Fittable(), ", "))
		}
	}
	switch {
	case !(o.Holdout >= 0 && o.Holdout <= 0.5):
		return fmt.Errorf("the holdout must be a share from 0 to 0.5, not %g", o.Holdout)
	case o.Step < 0 || o.Step > time.Hour:
		return fmt.Errorf("the step must be from 0 to 1h, not %v", o.Step)
	case o.Latency < 0 || o.Latency > 10*time.Second:
		return fmt.Errorf("the latency to train for must be from 0 to 10s, not %v", o.Latency)
	case !(o.ViewRadius >= 0 && o.ViewRadius <= 1e18):
		return fmt.Errorf("the view radius must be from 0 to 1e18, not %g", o.ViewRadius)
	}
	if err := cmp.Or(o.Features.Validate(), o.Scenario.validate()); err != nil {
		return err
	}
	// The rest is checked by a sender, now and not after reading the traces.
	return planFor(o.Training(features.Game{Tick: 1e-5, Scale: trace.Scale{Threshold: 1}}), mustBaseline("dr")).Validate()
}

func (o *Options) wants(model string) bool {
	if len(o.Models) > 0 {
		return slices.Contains(o.Models, model)
	}
	return model == "entropy" || !o.needsSnapshots()
}

// wantsUpdates reports whether any model for threshold updates is wanted.
func (o *Options) wantsUpdates() bool {
	return slices.ContainsFunc(Fittable(), func(name string) bool { return name != "entropy" && o.wants(name) })
}

// tunes reports whether a baseline is to be tuned. Any model for threshold
// updates is compared with kinematic, the strongest, and lead and path with all.
func (o *Options) tunes(baseline string) bool {
	return o.wants(baseline) || o.wants("lead") || o.wants("path") || baseline == "kinematic" && o.wantsUpdates()
}

// needsSnapshots reports whether the game already sends snapshots, or has a field that threshold updates cannot carry.
func (o *Options) needsSnapshots() bool {
	beyondPose := func(f predictor.Field) bool { return f.Name != field.PosName && f.Name != field.FacingName }
	return len(o.Config.Classes) > 0 || slices.ContainsFunc(o.Fields, beyondPose)
}

// Training returns the settings for a game, the options overriding its defaults.
func (o *Options) Training(game features.Game) *predictor.Training {
	game.Threshold = cmp.Or(o.Config.Threshold, game.Threshold)
	game.TeleportSpeed = cmp.Or(o.Config.TeleportSpeed, game.TeleportSpeed)
	game.ViewRadius = cmp.Or(o.ViewRadius, game.ViewRadius)
	classes := o.Config.Classes
	if len(classes) == 0 {
		classes = sim.DefaultClasses(game, o.Fields)
	}
	return &predictor.Training{
		Classes: classes,
		Game:    game, Planar: o.Config.Planar || !game.HasZ,
		Heartbeat: cmp.Or(o.Config.Heartbeat, predictor.DefaultHeartbeat).Seconds(),
		Lookahead: game.WholeTicks(o.Config.Lookahead.Seconds()), Rate: o.Config.Rate, Latency: o.Latency.Seconds(),
		Seed: o.Seed, Demo: o.Demo, Layout: o.Layout,
	}
}

func (o *Options) report(stage string, share float64) {
	if o.Progress != nil {
		o.Progress(stage, share)
	}
}
