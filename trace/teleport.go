package trace

// Continues reports whether a step at velocity v is much like one at velocity
// before. Such a step is travel however fast it is, as with a ball in flight.
func Continues(v, before Vec) bool { return v.Sub(before).Norm2() <= v.Norm2()/4 }

// Teleports reports whether the step to sample i is faster in the plane than speed,
// and no part of a sustained, smooth motion. A step shorter than a tick is measured
// over a tick, since clocks jitter. With a speed of 0, nothing is a teleport.
func (t *Track) Teleports(i int, speed, tick float64) bool {
	const sustained = 3 // steps; a dash that a client has smoothed takes fewer
	velocity := func(i int) Vec {
		if i < 1 || i >= len(t.Samples) {
			return Vec{}
		}
		return t.Samples[i].Pos.Sub(t.Samples[i-1].Pos).Flat().Scale(1 / max(t.Samples[i].T-t.Samples[i-1].T, tick))
	}
	if speed == 0 || velocity(i).Norm2() <= speed*speed {
		return false
	}
	// Past the limit a step need only continue its neighbour. A slower one must be within a tenth of it.
	smooth := func(v, next Vec) bool {
		return next.Norm2() > speed*speed && Continues(v, next) || v.Sub(next).Norm2() <= v.Norm2()/100
	}
	steps := 1
	for _, way := range [...]int{-1, 1} {
		for j := i; steps < sustained && smooth(velocity(j), velocity(j+way)); j += way {
			steps++
		}
	}
	return steps < sustained
}
