package train

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// DefaultHoldout is the share of the data that the command holds out.
const DefaultHoldout = 0.15

// Models returns the names of the models that can be trained.
func Models() []string { return []string{"reptree", "bagging", "mlp", "lwl", "lead", "path"} }

// Options says what to train. The zero value trains every model on everything,
// with defaults derived from the traces, and holds nothing out.
type Options struct {
	Models  []string     // from [Models]; none means all
	Window  trace.Window // of each trace; zero means the whole
	Holdout float64      // share of the data kept for the summary, up to a half
	Seed    uint64

	// The sender to train for.
	Threshold     float64
	TeleportSpeed float64
	Planar        bool
	Heartbeat     time.Duration
	Lookahead     time.Duration // rounded to whole ticks
	// With a Rate or a Latency, lead and path aim for the least error.
	Rate    float64
	Latency time.Duration

	// For the two-phase models.
	Step       time.Duration // rounded to whole ticks; 0 means a second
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
		if !slices.Contains(Models(), name) {
			return fmt.Errorf("no model is called %q; they are %s", name, strings.Join(Models(), ", "))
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
	// The rest is checked by a sender, now and not after reading the traces.
	_, err := predictor.NewSender(o.training(features.Game{Tick: 1e-5, Scale: trace.Scale{Threshold: 1}}).Config())
	return err
}

func (o *Options) wants(model string) bool {
	return len(o.Models) == 0 || slices.Contains(o.Models, model)
}

// training returns the settings for a game, the options overriding its defaults.
func (o *Options) training(game features.Game) *predictor.Training {
	game.Threshold = cmp.Or(o.Threshold, game.Threshold)
	game.TeleportSpeed = cmp.Or(o.TeleportSpeed, game.TeleportSpeed)
	game.ViewRadius = cmp.Or(o.ViewRadius, game.ViewRadius)
	return &predictor.Training{
		Game: game, Planar: o.Planar || !game.HasZ,
		Heartbeat: cmp.Or(o.Heartbeat, predictor.DefaultHeartbeat).Seconds(),
		Lookahead: game.WholeTicks(o.Lookahead.Seconds()), Rate: o.Rate, Latency: o.Latency.Seconds(),
		Seed: o.Seed, Demo: o.Demo, Layout: o.Layout,
	}
}

func (o *Options) report(stage string, share float64) {
	if o.Progress != nil {
		o.Progress(stage, share)
	}
}
