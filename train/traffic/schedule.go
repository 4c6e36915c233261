package traffic

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/mlreckon/mlreckon/models/nn"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// A schedule says when a predictor sends, found by asking it at every moment.
// The threshold is blurred a little, so that the answer does not hang on one
// chain of updates.
type schedule struct {
	next  [][len(blur)]int32 // by moment: where an update made there is replaced
	sends []float32          // by moment: the chance that an update is made there
	worth []float32          // by moment: the messages saved by an update outliving it
}

// blur holds the multiples of the threshold at which an update may end.
var blur = [...]float64{0.8, 1, 1.2}

func newSchedule(d *dataset) *schedule {
	n := len(d.moments)
	return &schedule{next: make([][len(blur)]int32, n), sends: make([]float32, n), worth: make([]float32, n)}
}

// replay fills the schedule for a network, or for dead reckoning if net is nil.
func (s *schedule) replay(ctx context.Context, f *fitter, net *nn.Net) error {
	const chunk = 1 << 14
	d := f.data
	var starts []int
	for start := 0; start < len(d.moments); start += chunk {
		starts = append(starts, start)
	}
	err := trace.Map(ctx, starts, func(_ context.Context, start int) (struct{}, error) {
		var scratch *nn.Scratch
		if net != nil {
			scratch = net.NewScratch()
		}
		x := make([]float32, d.width)
		for i := start; i < min(start+chunk, len(d.moments)); i++ {
			m := &d.moments[i]
			motion := predictor.Motion{Vel: m.frame.Vel}
			if net != nil && !m.still {
				d.fill(i, false, x)
				d.scaler.Apply(x)
				motion = f.curves.Motion(predictor.Best(net.Forward(x, scratch)), m.frame.Vel)
			}
			s.next[i] = f.lives(i, &motion)
		}
		return struct{}{}, nil
	}, func(struct{}) error { return nil })
	if err == nil {
		s.spread(d)
		s.value(d, f.settings)
	}
	return err
}

// lives returns the moment that replaces an update made at moment i, for each blur.
func (f *fitter) lives(i int, motion *predictor.Motion) (next [len(blur)]int32) {
	future := f.data.future(i, false, f.cfg.Planar)
	ended, h := 0, 0
	for ; h < len(future.later) && ended < len(blur); h++ {
		t, truth := future.at(h)
		if t >= f.objective.heartbeat || h >= maxHorizon {
			break
		}
		miss := future.miss(motion.Offset(t), truth).Norm() / f.cfg.Threshold
		for ; ended < len(blur) && miss > blur[ended]; ended++ {
			next[ended] = int32(i + 1 + h)
		}
	}
	for ; ended < len(blur); ended++ {
		next[ended] = int32(i + 1 + h)
	}
	return next
}

// spread follows the updates forwards from each spawn.
func (s *schedule) spread(d *dataset) {
	clear(s.sends)
	for i := range d.moments {
		m := &d.moments[i]
		if m.first {
			s.sends[i] = 1
		}
		if s.sends[i] < 1e-6 {
			continue
		}
		for _, next := range s.next[i] {
			if next < m.end {
				s.sends[next] += s.sends[i] / float32(len(blur))
			}
		}
	}
}

// value counts backwards the messages that each track still needs. An update
// that outlives a moment saves the difference between that count there and one
// sample later: much in a fight, and little while the avatar idles.
func (s *schedule) value(d *dataset, set *settings) {
	needed := make([]float64, len(d.moments))
	after := func(i, next int32) float64 {
		if next < d.moments[i].end {
			return needed[next]
		}
		return 0
	}
	for i := int32(len(d.moments)) - 1; i >= 0; i-- {
		needed[i] = 1
		for _, next := range s.next[i] {
			needed[i] += after(i, next) / float64(len(blur))
		}
		s.worth[i] = float32(needed[i] - after(i, i+1))
	}
	for range set.smooth {
		prev := s.worth[0]
		for i := 1; i+1 < len(s.worth); i++ {
			cur := s.worth[i]
			if !d.moments[i].first && !d.moments[i+1].first {
				s.worth[i] = (prev + cur + s.worth[i+1]) / 3
			}
			prev = cur
		}
	}
	if set.flat > 0 {
		for i := range s.worth {
			s.worth[i] = float32((1-set.flat)*float64(s.worth[i]) + set.flat*set.rate)
		}
	}
}

// draw returns about n moments at which the network is asked, mostly in
// proportion to how often updates are made there, and the rest evenly.
func (s *schedule) draw(d *dataset, n int, even float64, rng *rand.Rand) []int32 {
	var sends, asked float64
	for i := range d.moments {
		if d.asks(i) {
			sends, asked = sends+float64(s.sends[i]), asked+1
		}
	}
	if sends == 0 {
		even, sends = 1, 1
	}
	drawn := make([]int32, 0, n+1)
	due := rng.Float64()
	for i := range d.moments {
		if !d.asks(i) {
			continue
		}
		for due += float64(n) * ((1-even)*float64(s.sends[i])/sends + even/asked); due >= 1; due-- {
			drawn = append(drawn, int32(i))
		}
	}
	rng.Shuffle(len(drawn), func(a, b int) { drawn[a], drawn[b] = drawn[b], drawn[a] })
	return drawn
}

// asks reports whether moment i has a row, and a future to learn from.
func (d *dataset) asks(i int) bool { return !d.moments[i].still && int(d.moments[i].end) > i+1 }

// usual returns the number of updates of moving avatars, and their mean life in
// seconds, by the geometric mean so that a few long ones do not set the scale.
func (s *schedule) usual(d *dataset) (updates, life float64) {
	var logs float64
	for i := range d.moments {
		if m := &d.moments[i]; d.asks(i) && s.sends[i] > 0 {
			last := &d.moments[min(s.next[i][1], m.end-1)]
			updates += float64(s.sends[i])
			logs += float64(s.sends[i]) * math.Log(last.t-m.t)
		}
	}
	return updates, math.Exp(logs / updates)
}
