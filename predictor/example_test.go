package predictor_test

import (
	"fmt"
	"log"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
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
		if err := sender.Tick(now, []predictor.Observation{{ID: 7, Pos: truth, Facing: now.Seconds() + math.Pi/2}}); err != nil {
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

// A game loads the file that "mlreckon train" wrote. This one learned from
// synthetic runners who keep turning as they have been.
func ExampleLoad() {
	model, err := predictor.Load("testdata/v1/path.mlreckon")
	if err != nil {
		log.Fatal(err)
	}
	cfg := model.Config()
	cfg.Tick = 50 * time.Millisecond // the game may tick faster than the traces did

	learned, worst := replicate(cfg)
	cfg.Model = nil
	reckoned, _ := replicate(cfg)
	fmt.Println(model.Name, "sends fewer updates than dead reckoning:", learned < reckoned)
	fmt.Println("within the threshold:", worst <= cfg.Threshold)
	// Output:
	// path sends fewer updates than dead reckoning: true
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
