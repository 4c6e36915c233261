package traffic

import (
	"math"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

type gradient = [predictor.CurveOutputs]float64

// maxHorizon is the most samples ahead that a loss looks.
const maxHorizon = 160

// An objective scores a curve against what the avatar went on to do.
// Each method returns a loss, and adds its gradient to grad.
type objective struct {
	threshold float64
	heartbeat float64 // seconds
}

// errorAt returns a curve's error at later sample h, in thresholds, and the
// error's gradient by the curve's offset.
func (o *objective) errorAt(k *curve, f *future, h int) (t, e float64, slope trace.Vec) {
	t, truth := f.at(h)
	miss := f.miss(k.offset(t), truth).Scale(1 / o.threshold)
	e = math.Sqrt(miss.Norm2() + 1e-4) // rounded off, so that there is a slope at zero
	return t, e, miss.Scale(1 / (e * o.threshold))
}

// nearness is a robust error over the coming samples, the nearer counting more.
// It has a slope everywhere, which gets training started.
func (o *objective) nearness(k *curve, f *future, grad *gradient) float64 {
	var loss float64
	for h, stride := 0, 1; h < min(len(f.later), maxHorizon); h, stride = h+stride, 1+(h+stride)/2 {
		t, e, slope := o.errorAt(k, f, h)
		if h > 0 && t > 6*k.curves.Time {
			break
		}
		ticks := float64(h + 1)
		weight := float64(stride) / (ticks * math.Sqrt(ticks))
		loss += weight * math.Log1p(e)
		k.push(t, slope.Scale(weight/(1+e)), grad)
	}
	return loss
}

// errorBetween is the mean error while an update is on show: from one age to
// another, in seconds.
func (o *objective) errorBetween(from, to float64, k *curve, f *future, grad *gradient) float64 {
	const slack, points = 1e-6, 6
	first := 0
	for first < len(f.later) && f.later[first].t-f.from.t < from-slack {
		first++
	}
	last := first
	for last+1 < len(f.later) && f.later[last+1].t-f.from.t < to-slack {
		last++
	}
	stride := 1 + (last-first)/points
	weight := float64(stride) / float64(last-first+1)
	var loss float64
	for h := first + stride/2; h <= last && h < len(f.later); h += stride {
		t, e, slope := o.errorAt(k, f, h)
		loss += weight * e
		k.push(t, slope.Scale(weight), grad)
	}
	return loss
}

// A record is a later sample at which a curve's error is worse than at any before.
type record struct {
	t, alive float64
	slope    trace.Vec
	worth    float64 // of the samples until the next record
}

// survival is minus the messages that an update saves by lasting. The update is
// taken to be alive at a sample with a chance that falls smoothly, over softness
// thresholds, as its worst error so far passes the threshold. cost[h] is how many
// messages the track still needs if the next one is sent at later sample h.
func (o *objective) survival(softness float64, cost []float32, k *curve, f *future, grad *gradient, s *settings) float64 {
	var records [maxHorizon]record
	n, worst, alive := 0, -1.0, 1.0
	var saved, loss, life float64
	type pen struct {
		t     float64
		force trace.Vec
	}
	for h := range min(len(f.later), maxHorizon) {
		t, e, slope := o.errorAt(k, f, h)
		if t >= o.heartbeat {
			break
		}
		if e > worst {
			worst, alive = e, 1/(1+math.Exp((e-1)/softness))
			if alive < 0.002 && h > 0 {
				break
			}
			records[n] = record{t: t, alive: alive, slope: slope}
			n++
		}
		worth := float64(cost[h])
		records[n-1].worth += worth
		saved += alive * worth
		life += alive
		if s.errorWeight > 0 && h&(h+1) == 0 { // samples 1, 2, 4, 8 and so on
			weight := s.errorWeight * alive * math.Abs(worth) * float64(h+2) / 2
			loss += weight * e
			k.push(t, slope.Scale(weight), grad)
		}
	}
	scale := 1.0
	if s.logLife > 0 {
		scale = 1 / (s.logLife + saved)
		saved = math.Log(s.logLife + saved)
	}
	for i := range records[:n] {
		r := &records[i]
		if pull := scale * r.worth * r.alive * (1 - r.alive) / softness; math.Abs(pull) > 0.003 {
			k.push(r.t, r.slope.Scale(pull), grad)
		}
	}
	return loss*0 - saved
}
