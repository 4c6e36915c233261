package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	matchAvatars = 128
	matchTicks   = 2000
)

// A match is the snapshots of a full server, which every codec is given.
type match struct {
	config predictor.Config
	layout *field.Layout
	ticks  []matchTick
}

type matchTick struct {
	observations []predictor.Observation

	// The same in whole numbers, by rising id, and the ids that left since the tick before.
	Rows []matchRow `json:"rows"`
	Gone []uint64   `json:"gone,omitempty"`
}

type matchRow struct {
	ID      uint64  `json:"id"`
	Numbers []int32 `json:"numbers"`
}

// fillServer overlays the sources' tracks, for as long as they keep the server at least half as full as it starts.
func fillServer(ctx context.Context, sources []trace.Source, cfg predictor.Config) (*match, error) {
	world, err := sim.Overlay(sources, matchAvatars).Load(ctx)
	if err != nil {
		return nil, err
	}
	m := &match{config: cfg}
	m.layout, err = field.NewLayout(cfg.Classes[0], cfg.Planar)
	if err != nil {
		return nil, err
	}
	last := map[uint64][]int32{}
	for _, refs := range world.Timeline().All() {
		if len(m.ticks) == matchTicks || len(m.ticks) > 0 && 2*len(refs) < len(m.ticks[0].Rows) {
			break
		}
		var tick matchTick
		now := make(map[uint64][]int32, len(refs))
		for _, ref := range slices.SortedFunc(slices.Values(refs), func(a, b trace.Ref) int { return cmp.Compare(a.Track, b.Track) }) {
			o := features.Observed(world, ref)
			now[o.ID] = make([]int32, m.layout.Width)
			if err := m.layout.Quantise(now[o.ID], last[o.ID], &field.State{Pos: o.Pos, Facing: o.Facing}); err != nil {
				return nil, err
			}
			tick.observations, tick.Rows = append(tick.observations, o), append(tick.Rows, matchRow{o.ID, now[o.ID]})
		}
		for id := range last {
			if now[id] == nil {
				tick.Gone = append(tick.Gone, id)
			}
		}
		slices.Sort(tick.Gone)
		m.ticks, last = append(m.ticks, tick), now
	}
	if len(m.ticks) < 20 {
		return nil, errors.New("the traces are too short or too irregular to fill a server")
	}
	return m, nil
}

// rows returns the number of avatars in all the ticks.
func (m *match) rows() (n float64) {
	for _, tick := range m.ticks {
		n += float64(len(tick.Rows))
	}
	return n
}
