package page

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	clipSamples = 4_000
	clipAvatars = 24
	// clipTravel is the widest view, in seconds of travel. In a wider one, errors are too small to see.
	clipTravel = 16
	warmUp     = 10   // seconds replayed before the clip, so that it does not open on everyone's first update
	clipSide   = 4000 // steps across the view
)

// A clip is a short stretch of play, as replay.js reads it. Times are
// milliseconds from its start, and distances are steps from the view's corner.
type clip struct {
	Length    int                  `json:"length"`
	Side      int                  `json:"side"`
	Threshold int                  `json:"threshold"`
	Avatars   []avatar             `json:"avatars"`
	Replicas  map[string][]replica `json:"replicas"` // by predictor, one for each avatar

	view square
}

type avatar struct {
	Name string `json:"name"`
	T    []int  `json:"t"`
	X    []int  `json:"x"`
	Y    []int  `json:"y"`
	// Jumps lists the samples that follow a gap or a teleport.
	Jumps []int `json:"jumps,omitempty"`
}

// A replica is an avatar as the receiver shows it, by its offset at each sample.
type replica struct {
	DX     []int `json:"dx"`
	DY     []int `json:"dy"`
	Sent   []int `json:"sent,omitempty"`   // the samples with an update
	Unseen []int `json:"unseen,omitempty"` // those before the first one arrives
}

// A shot is a time and a place.
type shot struct {
	from, to float64
	area     square
}

func (s shot) holds(at trace.Sample) bool {
	return at.T >= s.from && at.T < s.to && s.area.holds(at.Pos)
}

// liveliest returns the shot with the most movement. No predictor has a say in it.
func liveliest(tr *trace.Trace, t *predictor.Training) shot {
	seconds, side := max(min(30, 600*t.Tick), 30*t.Tick), clipTravel*t.Speed
	first, _ := tr.Span()
	type crowd struct {
		steps int
		sum   trace.Vec
	}
	crowds, best, from := make(map[[3]float64]crowd), crowd{sum: tr.Tracks[0].Samples[0].Pos}, tr.Tracks[0].Samples[0].T
	for _, s := range moving(tr, t) {
		cell := [3]float64{math.Floor((s.T - first) / seconds), math.Floor(s.Pos.X / side), math.Floor(s.Pos.Y / side)}
		c := crowd{crowds[cell].steps + 1, crowds[cell].sum.Add(s.Pos)}
		if crowds[cell] = c; c.steps > best.steps {
			best, from = c, min(first+cell[0]*seconds, s.T)
		}
	}
	centre := best.sum.Scale(1 / float64(max(best.steps, 1)))
	return shot{from, from + seconds, squareAround(centre.X, centre.Y, side)}
}

// cast returns the samples to show: those in the shot, of the tracks that move most in it.
func cast(tr *trace.Trace, s shot, t *predictor.Training) [][]trace.Ref {
	steps := make([]int, len(tr.Tracks))
	for k, at := range moving(tr, t) {
		if s.holds(at) {
			steps[k]++
		}
	}
	var tracks [][]trace.Ref
	for k, track := range tr.Tracks {
		var refs []trace.Ref
		for i, at := range track.Samples {
			if s.holds(at) && len(refs) < clipSamples {
				refs = append(refs, trace.Ref{Track: int32(k), Index: int32(i)})
			}
		}
		if len(refs) > 0 {
			tracks = append(tracks, refs)
		}
	}
	slices.SortStableFunc(tracks, func(a, b []trace.Ref) int { return cmp.Compare(steps[b[0].Track], steps[a[0].Track]) })
	total := 0
	for n, refs := range tracks {
		if total += len(refs); total > clipSamples || n == clipAvatars {
			return tracks[:n]
		}
	}
	return tracks
}

// record replays the liveliest stretch of a world under every model of a plan.
func record(ctx context.Context, plan *sim.Plan, world *trace.Trace, t *predictor.Training) (*clip, error) {
	s := liveliest(world, t)
	world = world.Between(s.from-warmUp, s.to)
	tracks := cast(world, s, t)
	c := newClip(world, tracks, t)

	actors := make(map[trace.Ref]int)
	for i, refs := range tracks {
		for _, ref := range refs {
			actors[ref] = i
		}
	}
	replay := sim.NewReplay(world)
	for _, m := range plan.Models {
		replicas := make([]replica, len(tracks))
		err := watch(ctx, plan, m, replay, func(shown sim.Shown) {
			if i, ok := actors[shown.Ref]; ok {
				c.show(&replicas[i], shown, sampleAt(world, shown.Ref).Pos)
			}
		})
		if err != nil {
			return nil, err
		}
		c.Replicas[m.Name] = replicas
	}
	return c, nil
}

// newClip returns the true avatars, in a view that fits them.
func newClip(world *trace.Trace, tracks [][]trace.Ref, t *predictor.Training) *clip {
	shown := &trace.Trace{}
	for _, refs := range tracks {
		track := trace.Track{ID: world.Tracks[refs[0].Track].ID}
		for _, ref := range refs {
			track.Samples = append(track.Samples, sampleAt(world, ref))
		}
		shown.Tracks = append(shown.Tracks, track)
	}
	first, last := shown.Span()
	milliseconds := func(at float64) int { return int(math.Round(1000 * (at - first))) }
	c := &clip{Length: max(milliseconds(last), 1), Side: clipSide, Replicas: make(map[string][]replica), view: boundsOf(shown, t.Speed)}
	c.Threshold = c.steps(t.Threshold)

	for _, track := range shown.Tracks {
		a := avatar{Name: shorten(track.ID)}
		for i, s := range track.Samples {
			a.T = append(a.T, milliseconds(s.T))
			a.X, a.Y = append(a.X, c.steps(s.Pos.X-c.view.x)), append(a.Y, c.steps(s.Pos.Y-c.view.y))
			if i > 0 && (s.T-track.Samples[i-1].T > 4*t.Tick || track.Teleports(i, t.TeleportSpeed, t.Tick)) {
				a.Jumps = append(a.Jumps, i)
			}
		}
		c.Avatars = append(c.Avatars, a)
	}
	return c
}

// steps converts a distance. One far past the view is cut short, to bound its digits.
func (c *clip) steps(distance float64) int {
	return int(math.Round(min(max(distance/c.view.side, -2), 2) * clipSide))
}

func (c *clip) show(r *replica, shown sim.Shown, truth trace.Vec) {
	var offset trace.Vec
	if shown.Seen {
		offset = trace.Vec(shown.Pose.Pos).Sub(truth)
	} else {
		r.Unseen = append(r.Unseen, len(r.DX))
	}
	if shown.Sent {
		r.Sent = append(r.Sent, len(r.DX))
	}
	r.DX, r.DY = append(r.DX, c.steps(offset.X)), append(r.DY, c.steps(offset.Y))
}

// shorten bounds a name from the user's files.
func shorten(name string) string {
	const longest = 60
	if runes := []rune(name); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return name
}
