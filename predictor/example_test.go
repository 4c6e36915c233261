package predictor_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// circle is where a synthetic runner is on a round track, after t seconds.
func circle(t float64) predictor.Vec {
	return predictor.Vec{X: 5 * math.Cos(t), Y: 5 * math.Sin(t)}
}

// replicate runs a minute of the game, and returns the updates sent and the worst error.
func replicate(cfg predictor.Config) (updates int64, worst float64) {
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		log.Fatal(err)
	}
	peer := sender.Join()
	receiver := wire.NewReceiver(wire.ReceiverOptions{})

	for now := time.Duration(0); now < time.Minute; now += cfg.Tick {
		truth := circle(now.Seconds())
		if err := sender.Tick(now, []predictor.Observation{{ID: 7, Pos: truth}}); err != nil {
			log.Fatal(err)
		}
		// A game puts its own network between these calls.
		if packet := peer.AppendPacket(nil, predictor.DefaultMTU); len(packet) > 0 {
			if err := receiver.Apply(now, packet); err != nil {
				log.Fatal(err)
			}
			if err := peer.Ack(now, receiver.AppendAck(nil, now)); err != nil {
				log.Fatal(err)
			}
		}
		pose, _ := receiver.At(7, now)
		worst = max(worst, truth.Sub(pose.Pos).Norm())
	}
	return peer.Stats().Updates, worst
}

// With no model, a sender uses dead reckoning.
func ExampleSender() {
	updates, worst := replicate(predictor.Config{Threshold: 0.5, Tick: 50 * time.Millisecond})
	fmt.Println(updates, "updates in 1200 ticks; within the threshold:", worst <= 0.5)
	// Output: 134 updates in 1200 ticks; within the threshold: true
}

// A game loads the file that "mlreckon train" wrote, with [predictor.Load] or Read.
func ExampleRead() {
	recording := &trace.Trace{Name: "laps", Tracks: []trace.Track{{ID: "runner"}}}
	for tick := range 4000 {
		t := float64(tick) / 20
		recording.Tracks[0].Samples = append(recording.Tracks[0].Samples, trace.Sample{T: t, Pos: circle(t), Facing: math.NaN()})
	}
	trained, err := train.Run(context.Background(), []trace.Source{trace.Loaded(recording)},
		train.Options{Models: []string{"path"}, Threshold: 0.5})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := trained.Models[0].WriteTo(&file); err != nil {
		log.Fatal(err)
	}

	model, err := predictor.Read(&file)
	if err != nil {
		log.Fatal(err)
	}
	learned, worst := replicate(model.Config())
	reckoned, _ := replicate(predictor.Config{Threshold: 0.5, Tick: 50 * time.Millisecond})
	fmt.Println(model.Name, "sends under half of dead reckoning's updates:", 2*learned < reckoned)
	fmt.Println("within the threshold:", worst <= 0.5)
	// Output:
	// path sends under half of dead reckoning's updates: true
	// within the threshold: true
}

// onRails knows that the runner turns left at a radian a second.
type onRails struct{}

func (onRails) Predict(a *predictor.Avatar) predictor.Motion {
	pos := a.Now().Pos
	return predictor.Motion{Vel: predictor.Vec{X: -pos.Y, Y: pos.X}, Turn: 1}
}

func ExamplePredictor() {
	updates, _ := replicate(predictor.Config{Threshold: 0.5, Tick: 50 * time.Millisecond, Predictor: onRails{}})
	fmt.Println(updates, "updates")
	// Output: 13 updates
}

// An advisor gives the velocity for a game's own dead-reckoning messages.
func ExampleAdvisor() {
	advisor, err := predictor.NewAdvisor(predictor.Config{Threshold: 0.5, Tick: time.Second}) // or a lead model's Config
	if err != nil {
		log.Fatal(err)
	}
	for second, x := range []float64{0, 3} {
		if err := advisor.Tick(time.Duration(second)*time.Second, []predictor.Observation{{ID: 7, Pos: predictor.Vec{X: x}}}); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(advisor.Velocity(7))
	// Output: {3 0 0} true
}
