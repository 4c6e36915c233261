package traffic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/models/nn"
	"github.com/mlreckon/mlreckon/predictor/learned"
)

// A schedule says when a predictor sends, found by asking it at every moment.
// The threshold is blurred a little, so that the answer does not hang on one
// chain of updates.
type schedule struct {
	data   *dataset
	next   [][len(thresholdScales)]int32 // by moment: where an update made there is replaced
	sends  []float32                     // by moment: the chance that an update is made there
	needed []float64                     // by moment: the messages from one made there to the track's end
}

// thresholdScales holds the multiples of the threshold at which an update may end.
var thresholdScales = [...]float64{0.8, 1, 1.2}

func newSchedule(d *dataset) *schedule {
	n := len(d.moments)
	return &schedule{d, make([][len(thresholdScales)]int32, n), make([]float32, n), make([]float64, n)}
}

// replay fills the schedule for a network, or for dead reckoning if net is nil.
func (s *schedule) replay(ctx context.Context, t *task, net *nn.Net) error {
	const chunk = 1 << 14
	d := s.data
	err := parallel.Chunks(ctx, len(d.moments), chunk, func(from, to int) {
		var scratch *nn.Scratch
		if net != nil {
			scratch = net.NewScratch()
		}
		x := make([]float32, d.width)
		straight := &firstShapes(1, 1)[0]
		var f future
		for i := from; i < to; i++ {
			k := t.curve(straight, d.frames[i].Vel, 0)
			if net != nil && !d.moments[i].still {
				d.fill(i, false, x)
				d.scaler.Apply(x)
				out := net.Forward(x, scratch)
				k = t.choice(out, learned.BestChoice(out), i)
			}
			f.reset(t, nil, i, false)
			s.next[i] = replacedAt(&k, &f)
		}
	})
	s.spread()
	s.count()
	return err
}

// replacedAt returns the moment at which a curve is replaced, for each of thresholdScales.
func replacedAt(k *curve, f *future) (next [len(thresholdScales)]int32) {
	ended := 0
	reached := f.from
	for c := 0; ended < len(thresholdScales) && f.at(c) != nil; c++ {
		p := f.at(c)
		for miss := k.miss(p).squared(); ended < len(thresholdScales) && miss > thresholdScales[ended]*thresholdScales[ended]; ended++ {
			next[ended] = int32(reached+p.moment+2) / 2
		}
		reached = p.moment
	}
	for ; ended < len(thresholdScales); ended++ {
		next[ended] = int32(reached + 1)
	}
	return next
}

// spread follows the updates forwards from each spawn.
func (s *schedule) spread() {
	clear(s.sends)
	for i := range s.data.moments {
		m := &s.data.moments[i]
		if m.first {
			s.sends[i] = 1
		}
		if s.sends[i] < 1e-6 {
			continue
		}
		for _, next := range s.next[i] {
			if next < m.end {
				s.sends[next] += s.sends[i] / float32(len(thresholdScales))
			}
		}
	}
}

// count works out backwards the messages that each track still needs.
func (s *schedule) count() {
	for i := range slices.Backward(s.needed) {
		s.needed[i] = 1
		for _, next := range s.next[i] {
			s.needed[i] += s.neededAfter(i, int(next)) / float64(len(thresholdScales))
		}
	}
}

func (s *schedule) neededAfter(i, next int) float64 {
	if next < int(s.data.moments[i].end) {
		return s.needed[next]
	}
	return 0
}

// worth returns the messages saved by an update that outlives the moments first
// to last of one track: much in a fight, and little while the avatar idles.
func (s *schedule) worth(first, last int) float64 {
	return s.needed[first] - s.neededAfter(last, last+1)
}

// draw returns n moments at which the network is asked, mostly in
// proportion to how often updates are made there, and the rest evenly.
func (s *schedule) draw(n int, even float64, rng *rand.Rand) []int32 {
	d := s.data
	var sends, asked float64
	for i := range d.moments {
		if d.trainable(i) {
			sends += float64(s.sends[i])
			asked++
		}
	}
	if sends == 0 {
		even, sends = 1, 1
	}
	drawn := make([]int32, 0, n+1)
	due := rng.Float64()
	for i := range d.moments {
		if !d.trainable(i) {
			continue
		}
		for due += float64(n) * ((1-even)*float64(s.sends[i])/sends + even/asked); due >= 1; due-- {
			drawn = append(drawn, int32(i))
		}
	}
	for len(drawn) < n { // by rounding
		drawn = append(drawn, drawn[0])
	}
	rng.Shuffle(len(drawn), func(a, b int) { drawn[a], drawn[b] = drawn[b], drawn[a] })
	return drawn
}

// trainable reports whether moment i has a row, and a future to learn from.
func (d *dataset) trainable(i int) bool { return !d.moments[i].still && int(d.moments[i].end) > i+1 }

// meanLife returns the number of updates of moving avatars, and their mean life in
// seconds, by the geometric mean so that a few long ones do not set the scale.
func (s *schedule) meanLife() (updates, life float64) {
	d := s.data
	var logs float64
	for i := range d.moments {
		if m := &d.moments[i]; d.trainable(i) && s.sends[i] > 0 {
			last := &d.moments[min(s.next[i][1], m.end-1)]
			updates += float64(s.sends[i])
			logs += float64(s.sends[i]) * math.Log(last.t-m.t)
		}
	}
	return updates, math.Exp(logs / updates)
}
