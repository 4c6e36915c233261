package page

import (
	"context"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	warmUp   = 10   // seconds replayed before the clip, so that it does not open on everyone's first update
	clipSide = 4000 // steps across the view
)

// A clip is a short stretch of play, as replay.js reads it. Times are
// milliseconds from its start, and distances are steps from the view's corner.
type clip struct {
	Length     int                  `json:"length"`
	Side       int                  `json:"side"`
	Threshold  int                  `json:"threshold"`
	Avatars    []avatar             `json:"avatars"`
	Predictors map[string]*replicas `json:"predictors"`

	view     square
	from, to float64 // in the trace's time
	actors   []actor // one for each avatar
}

type avatar struct {
	Name  string `json:"name"`
	Route route  `json:"route"`
}

// replicas are the avatars as one predictor's receiver draws them.
type replicas struct {
	Snapshots bool    `json:"snapshots"`
	Routes    []route `json:"routes"`
	Sent      [][]int `json:"sent"` // the times of each avatar's updates or snapshots
}

// recordClip replays the liveliest stretch of a world under every model of a plan.
func recordClip(ctx context.Context, plan *sim.Plan, world *trace.Trace, t *predictor.Training) (*clip, error) {
	s := liveliest(world, t)
	world = world.Between(s.from-warmUp, s.to)
	c := newClip(world, s, t)
	replay := sim.NewReplay(world)
	for _, m := range plan.Models {
		drawn, err := c.watch(ctx, replay, optionsFor(plan, m), t)
		if err != nil {
			return nil, err
		}
		c.Predictors[m.Name] = drawn
	}
	return c, nil
}

// newClip returns the true avatars, in a view that fits them while they are in the shot.
func newClip(world *trace.Trace, s shot, t *predictor.Training) *clip {
	c := &clip{Side: clipSide, Predictors: make(map[string]*replicas), from: math.Inf(1), to: math.Inf(-1), actors: cast(world, s, t)}
	var shown []trace.Sample
	for _, a := range c.actors {
		c.from, c.to = min(c.from, a.samples[0].T), max(c.to, a.samples[len(a.samples)-1].T)
		shown = append(shown, a.samples...)
	}
	c.view = boundsOf(slices.DeleteFunc(shown, func(at trace.Sample) bool { return !s.holds(at) }), t.Speed)
	c.Length = max(c.milliseconds(c.to), 1)
	c.Threshold = c.steps(t.Threshold)

	for _, a := range c.actors {
		var way tracer
		track := &world.Tracks[a.track]
		first := trace.Search(track.Samples, a.samples[0].T)
		for i, at := range a.samples {
			if i > 0 && (at.T-a.samples[i-1].T > 4*t.Tick || track.Teleports(first+i, t.TeleportSpeed, t.Tick)) {
				way.lift()
			}
			way.add(c.keyframe(at.T, at.Pos))
		}
		c.Avatars = append(c.Avatars, avatar{shorten(track.ID), way.route})
	}
	return c
}

func (c *clip) keyframe(t float64, pos trace.Vec) keyframe {
	return keyframe{c.milliseconds(t), c.steps(pos.X - c.view.x), c.steps(pos.Y - c.view.y)}
}

func (c *clip) milliseconds(t float64) int { return int(math.Round(1000 * (t - c.from))) }

// steps converts a distance. One far past the view is cut short, to bound its digits.
func (c *clip) steps(distance float64) int {
	const farthest = 200 // views
	return int(math.Round(min(max(distance/c.view.side, -farthest), farthest) * clipSide))
}

// shorten bounds a name from the user's files.
func shorten(name string) string {
	const longest = 60
	if runes := []rune(name); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return name
}
