package predictor_test

import (
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

func TestABacklogOfMessagesFromTheStartLeavesRoomForEntities(t *testing.T) {
	const tick = 50 * time.Millisecond
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	fields, err := predictor.ParseFields("pos=0.01,vel=0.01")
	check(err)
	sender, err := predictor.NewSender(predictor.Config{Tick: tick, Classes: []predictor.Class{{Fields: fields}}})
	check(err)
	peer, receiver := sender.Join(), wire.NewReceiver(wire.ReceiverOptions{})
	far := predictor.Vec{X: 9000, Y: 9000, Z: 9000}
	for now := tick; now < time.Second; now += tick {
		check(peer.Send(make([]byte, 2*predictor.DefaultMTU)))
		check(sender.Tick(now, []predictor.Observation{{ID: 1, Pos: far, Vel: far}}))
		check(receiver.Apply(now, peer.AppendPacket(nil, predictor.DefaultMTU)))
		check(peer.Ack(now, receiver.AppendAck(nil, now)))
		if newest, ok := receiver.Newest(1, new(wire.Entity)); !ok || newest != now {
			t.Fatalf("the packet at %v left the entity out", now)
		}
	}
}
