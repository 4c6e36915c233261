package traffic

import (
	"math"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor/learned"
	"github.com/mlreckon/mlreckon/trace"
)

func TestAMirroredMomentIsThatOfTheMirroredGame(t *testing.T) {
	k, _, tr, training := testTask(t)
	for _, track := range tr.Tracks {
		for i := range track.Samples {
			track.Samples[i].Pos.Y *= -1
		}
	}
	mirror, _, err := newTask(t.Context(), []*trace.Trace{tr}, &features.Motion{Tick: play.Tick, Spans: []int{1, 2}}, &Options{Training: training})
	if err != nil {
		t.Fatal(err)
	}
	got, want := make([]float32, k.data.width), make([]float32, k.data.width)
	for i := range k.data.moments {
		if !k.data.trainable(i) || k.data.frames[i].Vel.X == 0 {
			continue
		}
		k.data.fill(i, true, got)
		mirror.data.fill(i, false, want)
		var f, g future
		f.reset(k, nil, i, true)
		g.reset(mirror, nil, i, false)
		if slices.Compare(got, want) != 0 || f.at(0).plane != g.at(0).plane {
			t.Fatalf("moment %d has the row %v and goes to %v, want %v and %v", i, got, f.at(0).plane, want, g.at(0).plane)
		}
	}
}

func TestHidingTheGroundClearsOnlyItsValues(t *testing.T) {
	_, _, tr, training := testTask(t)
	plain := features.Motion{Tick: play.Tick, Spans: []int{1, 2}}
	layout := plain
	layout.Ground = &features.Ground{}
	k, _, err := newTask(t.Context(), []*trace.Trace{tr}, &layout, &Options{Training: training})
	if err != nil {
		t.Fatal(err)
	}
	x := slices.Repeat([]float32{1}, k.data.width)
	k.data.hideGround(x)
	if even, odd := plain.Widths(); len(slices.DeleteFunc(x, func(v float32) bool { return v == 0 })) != even+odd {
		t.Errorf("want %d values left, got %v", even+odd, x)
	}
}

func TestTheNetworksGradientLowersTheExpectedLoss(t *testing.T) {
	k, plan, _, _ := testTask(t)
	o := &objective{loss: k.robustError}
	expected := func(out, grad []float32) (sum float64) {
		for i := 0; i < len(k.data.moments); i += 20 {
			if !k.data.trainable(i) {
				continue
			}
			var f future
			f.reset(k, plan, i, false)
			own := make([]float32, len(out))
			k.gradient(o, &f, out, own, nil)
			for j, g := range own {
				grad[j] += g
			}
			var weighted, total float64
			for shape := range k.shapes {
				c, chance := k.choice(out, shape, i), math.Exp(float64(out[learned.Choice(shape)+learned.ChoiceScore]))
				weighted, total = weighted+chance*o.loss(&c, &f), total+chance
			}
			sum += weighted / total
		}
		return sum
	}
	const nudge, tolerance = 1e-6, 0.02
	size := learned.Choice(len(k.shapes))
	grad := make([]float32, size)
	base := expected(make([]float32, size), grad)
	for j := range learned.Choice(2) {
		out := make([]float32, size)
		out[j] = nudge
		if want := (expected(out, make([]float32, size)) - base) / nudge; math.Abs(float64(grad[j])-want) > tolerance*(1+math.Abs(want)) {
			t.Errorf("output %d: the gradient is %g, and the difference %g", j, grad[j], want)
		}
	}
}

func TestShapesMoveDownTheirGradient(t *testing.T) {
	shapes := firstShapes(1, 1)
	var learner shapeLearner
	rows := new(fitter).byShape[:1]
	rows[0][0][3] = 1i
	learner.step(shapes, rows, 0.1)
	if imag(shapes[0].paces[3]) >= 0 || shapes[0].paces[2] != 1 {
		t.Errorf("a gradient to the left on leg 3 gave %v", shapes[0].paces)
	}
}

func TestTheMostUsedShapeGetsTheShortestCode(t *testing.T) {
	k, _, _, _ := testTask(t)
	f := &fitter{task: k, opts: &Options{Bends: true}, usage: make([]float64, len(k.shapes))}
	f.usage[5], f.usage[2] = 0.7, 0.3
	if got := f.model(features.Motion{}).Choices[:2]; !slices.Equal(got, []int{5, 2}) {
		t.Errorf("the first shapes are %v, want 5 and 2", got)
	}
}

func TestAFeatureGroupIsKeptOnlyIfItSavesEnough(t *testing.T) {
	_, _, tr, training := testTask(t)
	costs := []float64{100, 99.9, 99} // plain, with the ground, with the crowd
	model, err := Fit(t.Context(), []*trace.Trace{tr}, Options{
		Training: training, Progress: func(float64) {},
		Cost: func(*learned.Model) (cost float64, _ error) {
			cost, costs = costs[0], costs[1:]
			return cost, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := model.Features; got.Ground != nil || got.Crowd == 0 {
		t.Errorf("want the crowd and not the ground, got %+v", got)
	}
}
