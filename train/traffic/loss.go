package traffic

import "math"

// A loss scores a curve against what the avatar went on to do, and adds to the
// curve's gradients.
type loss func(*curve, *future) float64

// robustError is the log of the error over the coming samples, the nearer counting more.
// It has a slope everywhere, which gets training started.
func (t *task) robustError(k *curve, f *future) float64 {
	var sum float64
	before := 0
	for c := 0; f.at(c) != nil; c++ {
		p := f.at(c)
		ticks := p.moment - f.from
		if c > 0 && p.beats > 6*t.life() {
			break
		}
		if 2*ticks < 3*before {
			continue
		}
		m := k.miss(p)
		e := m.size()
		weight := float64(ticks-before) / (float64(ticks) * math.Sqrt(float64(ticks)))
		sum += weight * math.Log(1+e)
		k.addGradient(p, m, weight/(1+e)/e)
		before = ticks
	}
	return sum
}

// errorBetween returns the mean error while an update is on show, from one age
// in seconds to another.
func (t *task) errorBetween(from, to float64) loss {
	const slack = 1e-3
	from, to = from/t.beat-slack, to/t.beat-slack
	tick := t.tick / t.beat
	return func(k *curve, f *future) float64 {
		var sum float64
		for c := 0; f.at(c) != nil; c++ {
			p := f.at(c)
			if p.beats < from {
				continue
			}
			m := k.miss(p)
			weight := float64(p.samples) * tick / max(to-from, tick)
			e := m.size()
			sum += weight * e
			k.addGradient(p, m, weight/e)
			if p.beats+tick >= to {
				break
			}
		}
		return sum
	}
}

// survival returns minus the messages that an update saves by lasting. It takes
// the update to be alive with a chance that falls smoothly, over softness
// thresholds, as its worst error so far passes the threshold. Error has a
// small price too, while the update is young.
func (t *task) survival(softness float64) loss {
	sharpness := 1 / softness
	failed := 1 + 4*softness
	young := 3 * t.life()
	return func(k *curve, f *future) float64 {
		// Each new worst error sets the chance until the next, so it carries the
		// worth of all the checkpoints in between.
		var (
			worst                          *point
			worstMiss                      miss
			worstSize, alive, worth, saved float64
		)
		for c := 0; ; c++ {
			p := f.at(c)
			m := miss{}
			size := math.Inf(1)
			if p != nil {
				m = k.miss(p)
				size = m.size()
			}
			if size > worstSize {
				saved += alive * worth
				if pull := worth * alive * (1 - alive) * sharpness; math.Abs(pull) > 1e-3 {
					k.addGradient(worst, worstMiss, pull/worstSize)
				}
				if size > failed {
					return -saved
				}
				worst = p
				worstMiss = m
				worstSize = size
				worth = 0
				alive = logistic((1 - size) * sharpness)
			}
			worth += p.worth
			if p.beats <= young {
				price := t.errorPrice * float64(p.samples)
				worth -= price * (size - usualError)
				k.addGradient(p, m, price*alive/size)
			}
		}
	}
}

// usualError is about dead reckoning's mean error, in thresholds.
const usualError = 0.3

// worth returns the messages saved by outliving the samples up to a checkpoint.
// The schedule's count is exact but noisy. Where avatars never rest, one sample
// is worth much what another is, and a smooth curve is the better guide.
func (t *task) worth(plan *schedule, from int, p *point) float64 {
	counted := plan.worth(p.moment-p.samples+1, p.moment)
	smooth := float64(p.samples) / (float64(p.moment-from) + t.readout.Time/t.tick)
	return counted + t.movingWeight*(smooth-counted)
}

// logistic is a quick stand-in for 1/(1+e^-x), near enough for x from -8 to 16.
func logistic(x float64) float64 {
	e := 1 - x/32
	e *= e
	e *= e
	e *= e
	e *= e
	return 1 / (1 + e*e)
}
