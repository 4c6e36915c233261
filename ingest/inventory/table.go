package inventory

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/ingest/export"
	"github.com/mlreckon/mlreckon/trace"
)

// TableOptions are a user's choices for a feature table, on one machine or a cluster.
type TableOptions struct {
	NPCFile       string
	Map           string        // that the NPC file and the table's coordinates are on
	TeleportSpeed float64       // 0 derives it
	ViewRadius    float64       // 0 derives it
	Step          time.Duration // rounded to whole ticks; 0 means a second
	Features      features.Inputs
	Phase         int // see [export.Settings]
}

// Survey reads the NPCs, and derives from a few of the sources what t leaves open.
// Like [features.Survey], it returns what it could learn beside [features.ErrNoMovement].
func (t TableOptions) Survey(ctx context.Context, sources []trace.Source) (game features.Game, s export.Settings, err error) {
	switch {
	case t.Step < 0 || t.Step > time.Hour:
		return game, s, fmt.Errorf("the step must be from 0 to 1h, not %v", t.Step)
	case t.Phase < 0 || t.Phase > 2:
		return game, s, fmt.Errorf("the phase must be 1 or 2, not %d", t.Phase)
	}
	s.Map, err = ingest.MapNamed(t.Map)
	if err != nil {
		return game, s, err
	}
	npcs, err := ingest.LoadNPCs(t.NPCFile, t.Map)
	if err != nil {
		return game, s, err
	}
	game, err = features.Survey(ctx, sources)
	game.TeleportSpeed = cmp.Or(t.TeleportSpeed, game.TeleportSpeed)
	game.ViewRadius = cmp.Or(t.ViewRadius, game.ViewRadius)
	s.TableOptions = game.Table(cmp.Or(t.Step, time.Second).Seconds(), npcs)
	s.Synthetic = game.Synthetic
	s.Phase = t.Phase
	s.Inputs = t.Features
	return game, s, err
}

// CheckNPCs refuses an NPC file of which no one is in view from the area that the avatars cover.
func (t TableOptions) CheckNPCs(s export.Settings, covered Area) error {
	if t.NPCFile != "" && s.ViewRadius > 0 && !covered.near(s.NPCs, s.ViewRadius) {
		return fmt.Errorf("%s: no NPC is within view of where the avatars go: check --map, and that the NPCs are for these traces", t.NPCFile)
	}
	return nil
}

// NoRows returns the error of a table that came out empty.
func NoRows(s export.Settings) error {
	return fmt.Errorf("no avatar moves for a whole step of %g s, so the feature table has no rows: try a shorter --step", s.Step)
}
