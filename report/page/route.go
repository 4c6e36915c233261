package page

import "math"

// A keyframe is a time, an x and a y of a clip.
type keyframe [3]int

// A route is the unbroken stretches of one avatar's way. It moves steadily between keyframes.
type route [][]keyframe

// routeTolerance is how many steps, on each axis, a route may be from the points that it was traced from.
const routeTolerance = 2

// A tracer makes a route of points in order of time, leaving out those that lie on the way between others.
type tracer struct {
	route route
	down  bool // the next point joins the last
	// low and high bound, on each axis, the speeds from the last keyframe but one that pass near every point since.
	low, high [2]float64
}

// lift ends a stretch.
func (t *tracer) lift() { t.down = false }

func (t *tracer) add(k keyframe) {
	if !t.down {
		t.route = append(t.route, []keyframe{k})
		t.down = true
		return
	}
	stretch := &t.route[len(t.route)-1]
	switch n := len(*stretch); {
	case k[0] == (*stretch)[n-1][0]:
		return
	case n > 1 && t.reaches((*stretch)[n-2], k):
		(*stretch)[n-1] = k
	default:
		*stretch = append(*stretch, k)
		t.low, t.high = [2]float64{math.Inf(-1), math.Inf(-1)}, [2]float64{math.Inf(1), math.Inf(1)}
	}
	from := (*stretch)[len(*stretch)-2]
	for axis := range t.low {
		t.low[axis] = max(t.low[axis], speedOf(from, k, axis, -routeTolerance))
		t.high[axis] = min(t.high[axis], speedOf(from, k, axis, routeTolerance))
	}
}

func (t *tracer) reaches(from, to keyframe) bool {
	x, y := speedOf(from, to, 0, 0), speedOf(from, to, 1, 0)
	return x >= t.low[0] && x <= t.high[0] && y >= t.low[1] && y <= t.high[1]
}

// speedOf returns the speed along an axis that gets from one keyframe to some steps past another.
func speedOf(from, to keyframe, axis, past int) float64 {
	return float64(to[1+axis]+past-from[1+axis]) / float64(to[0]-from[0])
}
