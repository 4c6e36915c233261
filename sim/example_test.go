package sim_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// onRails knows that runners turn left at a radian a second, round the origin.
type onRails struct{}

func (onRails) Predict(a *predictor.Avatar) predictor.Motion {
	pos := a.Now().Pos
	return predictor.Motion{Vel: predictor.Vec{X: -pos.Y, Y: pos.X}, Turn: 1}
}

// A predictor of your own goes beside the built-in ones, here on a synthetic runner.
func ExamplePlan() {
	runner := trace.Track{ID: "runner"}
	for tick := range 400 {
		t := float64(tick) / 10
		runner.Samples = append(runner.Samples, trace.Sample{T: t, Pos: trace.Toward(t).Scale(5)})
	}
	dr, err := predictor.Baseline("dr")
	if err != nil {
		log.Fatal(err)
	}
	mine := predictor.Custom("rails", func(motion.Settings) predictor.Predictor { return onRails{} })

	plan := sim.Plan{Models: []*predictor.Model{dr, mine}, Thresholds: []float64{0.5}}
	report, err := plan.Run(context.Background(), []trace.Source{trace.Loaded(&trace.Trace{Tracks: []trace.Track{runner}})})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range report.Results {
		fmt.Printf("%s: %d messages, %.2f of dr's\n", r.Predictor, r.Messages, r.OverDR.Messages.Value)
	}
	// Output:
	// dr: 89 messages, 1.00 of dr's
	// rails: 9 messages, 0.10 of dr's
}
