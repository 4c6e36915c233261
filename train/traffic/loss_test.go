package traffic

import (
	"math"
	"testing"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

func testTask(t *testing.T) (*task, *schedule, *trace.Trace, *predictor.Training) {
	t.Helper()
	tr := play.Random(1, 10, 500)
	training := &predictor.Training{Heartbeat: 5, Game: features.Game{Tick: play.Tick, HasZ: true, Scale: trace.ScaleOf(play.Speed, play.Tick, false)}}
	training.Threshold = 0.7 // not one step, where the blur would decide whether a stop is an error
	layout := &features.Motion{Tick: play.Tick, Spans: []int{1, 2}}
	k, plan, err := newTask(t.Context(), []*trace.Trace{tr}, layout, &Options{Training: training, Bends: true})
	if err != nil {
		t.Fatal(err)
	}
	return k, plan, tr, training
}

func TestTheScheduleCountsWhatTheSenderSends(t *testing.T) {
	const tolerance = 0.05 // the schedule blurs the threshold, and does not quantise
	k, plan, tr, training := testTask(t)
	sent, err := sim.NewReplay(tr).Run(t.Context(), sim.Options{Config: training.Config()})
	if err != nil {
		t.Fatal(err)
	}
	var forwards, backwards float64
	for i, m := range k.data.moments {
		forwards += float64(plan.sends[i])
		if m.first {
			backwards += plan.needed[i]
		}
	}
	for _, got := range []float64{forwards, backwards} {
		if math.Abs(got/float64(sent.Messages)-1) > tolerance {
			t.Errorf("the schedule counts %.0f messages, and the sender sent %d", got, sent.Messages)
		}
	}
}

func TestTrainingFollowsShapesAsTheReceiverDoes(t *testing.T) {
	const tolerance = 1e-5
	k, plan, _, _ := testTask(t)
	vel := trace.Vec{X: 4, Y: -1, Z: 2}
	for i := range k.shapes {
		k.shapes[i].round()
		c := k.curve(&k.shapes[i], vel, -3)
		motion := predictor.Motion{Vel: vel, Accel: wire.Vec{Z: -3}, Shape: update.Shape{Beat: float32(k.beat), Paces: k.shapes[i].rounded()}}
		var f future
		f.reset(k, plan, 0, false)
		for n := 0; f.at(n) != nil; n++ {
			p := f.at(n)
			m, want := c.miss(p), trace.Vec(motion.Offset(p.beats*k.beat)).Scale(1/k.readout.Length)
			if got := (trace.Vec{X: real(m.plane + p.plane), Y: imag(m.plane + p.plane), Z: m.height + p.height}); got.Sub(want).Norm() > tolerance {
				t.Fatalf("shape %d, checkpoint %d: got %v, want %v", i, n, got, want)
			}
		}
	}
}

func TestGradientsMatchDifferences(t *testing.T) {
	const nudge, tolerance = 1e-6, 0.1 // survival's soft threshold and its slope are both rough
	k, plan, _, _ := testTask(t)
	k.hasHeight = false // the climb's pull on a shape is left out on purpose
	for name, loss := range map[string]loss{"robustError": k.robustError, "error": k.errorBetween(0.1, 0.6), "survival": k.survival(0.2)} {
		total := func(byVel, byPace complex128) (sum float64, vel, pace complex128) {
			s := k.shapes[2]
			s.paces[1] += byPace
			s.prepare()
			for i := range k.data.moments {
				if k.data.trainable(i) {
					var f future
					f.reset(k, plan, i, false)
					c := k.curve(&s, k.data.frames[i].Vel, 0)
					c.vel, c.byPaces = c.vel+byVel, &paces{}
					sum += loss(&c, &f)
					vel, pace = vel+c.byVel, pace+c.byPaces[1]
				}
			}
			return sum, vel, pace
		}
		base, vel, pace := total(0, 0)
		movedVel, _, _ := total(nudge*1i, 0)
		movedPace, _, _ := total(0, nudge*1i)
		for _, pair := range [][2]float64{{imag(vel), (movedVel - base) / nudge}, {imag(pace), (movedPace - base) / nudge}} {
			if !(math.Abs(pair[0]/pair[1]-1) < tolerance) {
				t.Errorf("%s: the gradient is %g, and the difference %g", name, pair[0], pair[1])
			}
		}
	}
}
