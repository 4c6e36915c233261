package features_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/trace"
)

// observed returns an avatar after an observation at each of the given times.
func observed(lookahead float64, observe func(t float64) features.Observation, times ...float64) *features.Avatar {
	w := features.NewWorld(features.WorldOptions{Needs: features.Needs{Memory: 9}, Tick: 1, Lookahead: lookahead, TeleportSpeed: 100})
	for _, t := range times {
		w.Observe(t, new(observe(t)))
		w.Advance(t)
	}
	return w.Avatar(0)
}

// setsOff stands until time 2, and then runs along +x. It faces +y.
func setsOff(t float64) features.Observation {
	return features.Observation{Pos: trace.Vec{X: max(t-2, 0)}, Facing: math.Pi / 2}
}

func TestALongPauseRestartsTheHistory(t *testing.T) {
	if got := observed(0, setsOff, 2, 3, 9).Past(); len(got) != 1 {
		t.Errorf("after the pause, the past is %v", got)
	}
}

func TestOneStepGivesNoAcceleration(t *testing.T) {
	if got := observed(0, setsOff, 2, 3).Acceleration(); got != (trace.Vec{}) {
		t.Errorf("got %v", got)
	}
}

func TestAnAvatarThatIsSeenToSetOffIsNotStill(t *testing.T) {
	if !observed(1, setsOff, 0, 1, 2).Still() || observed(1, setsOff, 0, 1, 2, 3).Still() {
		t.Error("it should be still at time 1 and not at time 2, looking one second ahead")
	}
}

func TestWhereTheFramePoints(t *testing.T) {
	withEngine := func(t float64) features.Observation {
		o := setsOff(t)
		o.Vel = trace.Vec{Y: -2}
		o.HasVel = true
		return o
	}
	layout := features.Motion{Tick: 1, Spans: []int{1}, Velocity: true}
	for name, tt := range map[string]struct {
		avatar *features.Avatar
		want   trace.Vec
	}{
		"along the facing at rest":    {observed(0, setsOff, 0, 1), trace.Vec{Y: 1}},
		"along the last step":         {observed(0, setsOff, 2, 3), trace.Vec{X: 1}},
		"along the engine's velocity": {observed(0, withEngine, 2, 3), trace.Vec{Y: -1}},
	} {
		if got := layout.Fill(tt.avatar, &features.Row{}).Ahead; !cmp.Equal(got, tt.want, nearly) {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}
