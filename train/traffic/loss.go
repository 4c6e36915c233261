package traffic

import "math"

// A loss scores a curve against what the avatar went on to do, and pushes the
// curve's gradients.
type loss func(*curve, *future) float64

// nearness is a robust error over the coming samples, the nearer counting more.
// It has a slope everywhere, which gets training started.
func (t *task) nearness(k *curve, f *future) float64 {
	var sum float64
	before := 0
	for c := 0; f.at(c) != nil; c++ {
		p, ticks := f.at(c), checkpoints[c]
		if c > 0 && p.beats > 6*t.life() {
			break
		}
		if 2*ticks < 3*before {
			continue
		}
		m := k.miss(p)
		e, weight := m.size(), float64(ticks-before)/(float64(ticks)*math.Sqrt(float64(ticks)))
		sum += weight * math.Log(1+e)
		k.push(p, m, weight/(1+e))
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
			m, weight := k.miss(p), float64(p.samples)*tick/max(to-from, tick)
			sum += weight * m.size()
			if k.push(p, m, weight); p.beats+tick >= to {
				break
			}
		}
		return sum
	}
}

// survival returns minus the messages that an update saves by lasting. It takes
// the update to be alive with a chance that falls smoothly, over softness
// thresholds, as its worst error so far passes the threshold.
func (t *task) survival(plan *schedule, softness float64) loss {
	hopeless := 1 + 5*softness
	return func(k *curve, f *future) float64 {
		// Each new worst error sets the chance until the next, so it carries the
		// worth of all the checkpoints in between.
		var worst struct {
			point                 *point
			miss                  miss
			squared, alive, worth float64
		}
		var saved float64
		settle := func() {
			saved += worst.alive * worst.worth
			if pull := worst.worth * worst.alive * (1 - worst.alive) / softness; math.Abs(pull) > 1e-3 {
				k.push(worst.point, worst.miss, pull)
			}
		}
		for c := 0; f.at(c) != nil; c++ {
			p := f.at(c)
			m := k.miss(p)
			if squared := m.squared(); squared > worst.squared || c == 0 {
				if squared > hopeless*hopeless {
					break
				}
				settle()
				worst.point, worst.miss, worst.squared, worst.worth = p, m, squared, 0
				worst.alive = logistic((1 - m.size()) / softness)
			}
			worst.worth += t.worth(plan, f.from, p)
			if t.errorPrice > 0 && p.beats <= t.errLives*t.life() {
				price := t.errorPrice * float64(p.samples)
				worst.worth -= price * (m.size() - usualError)
				k.push(p, m, price*worst.alive)
			}
		}
		settle()
		return -saved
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
	return counted + t.restless*(smooth-counted)
}

// logistic is a quick stand-in for 1/(1+e^-x), near enough for a soft threshold.
func logistic(x float64) float64 {
	if x < -8 {
		return 0
	}
	e := 1 - min(x, 16)/32
	e *= e
	e *= e
	e *= e
	e *= e
	return 1 / (1 + e*e)
}
