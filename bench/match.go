package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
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
	sender, err := snapshot.NewSender(snapshot.Options{Settings: cfg.Settings(), Classes: cfg.Classes})
	if err != nil {
		return nil, err
	}
	m := &match{config: cfg, layout: sender.Layouts()[0]}
	var last []predictor.Observation
	for _, refs := range world.Timeline().All() {
		if len(m.ticks) == matchTicks || len(m.ticks) > 0 && 2*len(refs) < len(m.ticks[0].Rows) {
			break
		}
		byTrack := slices.SortedFunc(slices.Values(refs), func(a, b trace.Ref) int { return cmp.Compare(a.Track, b.Track) })
		tick := matchTick{observations: features.AppendObserved(nil, world, byTrack)}
		for _, o := range last {
			if !slices.ContainsFunc(tick.observations, func(now predictor.Observation) bool { return now.ID == o.ID }) {
				tick.Gone = append(tick.Gone, o.ID)
				sender.Remove(o.ID)
			}
		}
		if err := sender.Tick(time.Duration(len(m.ticks))*sender.Period(), tick.observations); err != nil {
			return nil, err
		}
		for row := range sender.Rows() {
			tick.Rows = append(tick.Rows, matchRow{row.ID, slices.Clone(row.Numbers)})
		}
		slices.SortFunc(tick.Rows, func(a, b matchRow) int { return cmp.Compare(a.ID, b.ID) })
		m.ticks = append(m.ticks, tick)
		last = tick.observations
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
