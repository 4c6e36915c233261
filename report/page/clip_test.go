package page

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/trace"
)

// at returns where a route is at a time, if it is anywhere.
func (r route) at(ms int) (trace.Vec, bool) {
	place := func(k keyframe) trace.Vec { return trace.Vec{X: float64(k[1]), Y: float64(k[2])} }
	for _, stretch := range r {
		for i, to := range stretch[1:] {
			if from := stretch[i]; from[0] <= ms && ms <= to[0] {
				return place(from).Add(place(to).Sub(place(from)).Scale(float64(ms-from[0]) / float64(to[0]-from[0]))), true
			}
		}
	}
	return trace.Vec{}, false
}

func TestClipFindsTheMovement(t *testing.T) {
	const from, to = 300, 310
	tr := play.Path(6000, func(t float64) (trace.Vec, float64) {
		return trace.Vec{X: 1000 + play.Speed*(min(max(t, from), to)-from)}, 0
	})
	if s := liveliest(tr, outcome(t).Training); !s.holds(tr.Tracks[0].Samples[int((from+1)/play.Tick)]) {
		t.Errorf("the shot %+v misses the only walk", s)
	}
}

func TestRoutesKeepNearTheirPointsWithFewer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var way tracer
	var points []keyframe
	var x, y, heading, turn float64
	for frame := range 2000 {
		if random.IntN(50) == 0 {
			x, turn = x+100*float64(random.IntN(2)), 0.03*float64(random.IntN(3)-1)
		}
		x, y, heading = x+5*math.Cos(heading), y+5*math.Sin(heading), heading+turn
		points = append(points, keyframe{17 * frame, int(x), int(y)})
		way.add(points[frame])
	}
	for _, k := range points {
		if at, _ := way.route.at(k[0]); max(math.Abs(at.X-float64(k[1])), math.Abs(at.Y-float64(k[2]))) > routeTolerance+1e-9 {
			t.Fatalf("the route is at %v, and was traced from %v", at, k)
		}
	}
	if kept := len(way.route[0]); kept > len(points)/5 {
		t.Errorf("kept %d of %d points", kept, len(points))
	}
}

// Snapshots must be drawn on the true route but late, and threshold updates on time but off it.
func TestClipShowsWhatEachReceiverDraws(t *testing.T) {
	p := page(t)
	c := p.scene.clip
	meanMiss := func(name string, late float64) float64 {
		var sum, n float64
		for i, drawn := range c.Predictors[name].Routes {
			for ms := 0; ms < c.Length; ms += 130 {
				at, seen := drawn.at(ms + int(late))
				if truth, there := c.Avatars[i].Route.at(ms); seen && there {
					sum, n = sum+at.Sub(truth).Norm(), n+1
				}
			}
		}
		return sum / n / float64(c.Threshold)
	}
	delay := p.outcome.Result("entropy").ViewDelayMS
	if late, now := meanMiss("entropy", delay), meanMiss("entropy", 0); !(late < now/4) {
		t.Errorf("entropy misses the present by %.2f thresholds, and %.0f ms before it by %.2f", now, delay, late)
	}
	if late, now := meanMiss("dr", delay), meanMiss("dr", 0); !(now > 0.05 && now < 1 && now < late) {
		t.Errorf("dr misses the present by %.2f thresholds, and %.0f ms before it by %.2f", now, delay, late)
	}
}
