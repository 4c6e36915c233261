package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/mlreckon/mlreckon/bench/shooter"
	"github.com/mlreckon/mlreckon/bench/split"
	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// A scenario is some play to fit on, other play to measure, and a link.
type scenario struct {
	name    string // says if the play is synthetic
	folder  string // of its model, within the folder of models
	link    link.Config
	avatars []int

	// fit and training make the entropy model.
	fit      []trace.Source
	training train.Options
	// measured is what the test worlds are made of, which no model may have seen.
	measured []trace.Source
	// tuning and test return a world in which so many play at once.
	tuning, test func(ctx context.Context, avatars int) (world, error)
}

// A world is the play of one replay.
type world struct {
	*trace.Trace
	avatarSamples int     // those of players, and not of doors or projectiles
	repeated      float64 // the share of those that repeat earlier movement
}

func newScenario(ctx context.Context, g game, opts *options) (*scenario, error) {
	fit, test, err := g.open(ctx)
	if err != nil {
		return nil, err
	}
	s := overlayScenario(g, fit, test)
	if opts.shooter {
		s, err = shooterScenario(ctx, g, fit, test, opts.length)
		if err != nil {
			return nil, err
		}
	}
	s.measured = test
	if opts.avatars != nil {
		s.avatars = opts.avatars
	}
	return s, nil
}

func (g game) name() string {
	if g.path == "" {
		return "city"
	}
	return filepath.Base(g.path)
}

// open returns a game's traces to fit on, and those to measure.
func (g game) open(ctx context.Context) (fit, test []trace.Source, err error) {
	if g.path == "" {
		city, err := data.CitySource(data.CitySeed).Load(ctx)
		if err != nil {
			return nil, nil, err
		}
		return split.Sources(ctx, []trace.Source{trace.Loaded(city.Cut(trace.Hour(0)))})
	}
	layout := app.WithColumns(ingest.Options{}, []predictor.Class{{Fields: g.fields}})
	read := func(folder string) ([]trace.Source, error) {
		return ingest.Sources(ctx, []string{filepath.Join(g.path, folder)}, layout)
	}
	if _, err := os.Stat(filepath.Join(g.path, "train")); err != nil {
		all, err := read("")
		if err != nil {
			return nil, nil, err
		}
		return split.Sources(ctx, all)
	}
	fit, err = read("train")
	if err != nil {
		return nil, nil, err
	}
	test, err = read("test")
	return fit, test, err
}

// overlayScenario plays a game's own tracks, as "mlreckon sim --overlay" does.
func overlayScenario(g game, fit, test []trace.Source) *scenario {
	overlay := func(sources []trace.Source) func(context.Context, int) (world, error) {
		return func(ctx context.Context, avatars int) (world, error) {
			tr, err := sim.Overlay(sources, avatars).Load(ctx)
			if err != nil {
				return world{}, err
			}
			return world{Trace: tr, avatarSamples: tr.Samples()}, nil
		}
	}
	s := &scenario{
		name:     g.name(),
		folder:   g.name(),
		link:     link.Config{Latency: 50 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.02},
		avatars:  []int{10, 64},
		fit:      fit,
		training: train.Options{Fields: g.fields},
		tuning:   overlay(fit),
		test:     overlay(test),
	}
	if g.path == "" {
		s.name += " (synthetic)"
	}
	return s
}

// shooterScenario plays the shooter, with the movement of a game's tracks.
func shooterScenario(ctx context.Context, g game, fit, test []trace.Source, length time.Duration) (*scenario, error) {
	const (
		fitMatches, fitPlayers = 8, 10
		fitLength              = 2 * time.Minute
		// cityScale makes the demo city's walkers about as fast as a shooter's players.
		cityScale = 100
	)
	s := &scenario{
		name:     "shooter (partly synthetic)",
		folder:   "shooter-" + g.name(),
		link:     link.Config{Latency: 40 * time.Millisecond, Loss: 0.015},
		avatars:  []int{10, 100},
		training: train.Options{Config: predictor.Config{Classes: shooter.Classes()}},
	}
	scale := 1.0
	if g.path == "" {
		s.name = "shooter (synthetic)"
		scale = cityScale
	}
	fitTracks, err := tracksOf(ctx, fit)
	if err != nil {
		return nil, err
	}
	testTracks, err := tracksOf(ctx, test)
	if err != nil {
		return nil, err
	}
	play := func(tracks []trace.Track, players int, length time.Duration, seed uint64) (world, error) {
		match, err := shooter.New(tracks, shooter.Options{Players: players, Length: length, Scale: scale, Seed: seed})
		return world{match.Trace, match.PlayerTicks, match.Repeated}, err
	}
	// Each match has a seed of its own, so that what is made up differs too.
	const testSeed, tuningSeed, firstFitSeed = 0, 1, 2
	s.test = func(_ context.Context, players int) (world, error) {
		return play(testTracks, players, length, testSeed)
	}
	s.tuning = func(_ context.Context, players int) (world, error) {
		return play(fitTracks, players, min(length, fitLength), tuningSeed)
	}
	for i := range uint64(fitMatches) {
		s.fit = append(s.fit, trace.Source{Name: fmt.Sprint("shooter match ", i+1), Load: func(context.Context) (*trace.Trace, error) {
			w, err := play(fitTracks, fitPlayers, min(length, fitLength), firstFitSeed+i)
			return w.Trace, err
		}})
	}
	return s, nil
}

func tracksOf(ctx context.Context, sources []trace.Source) ([]trace.Track, error) {
	var tracks []trace.Track
	for _, source := range sources {
		tr, err := source.Load(ctx)
		if err != nil {
			return nil, err
		}
		tracks = append(tracks, tr.Tracks...)
	}
	return tracks, nil
}
