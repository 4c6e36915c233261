package live

import (
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

// playLane plays the city to a receiver on a virtual clock, and returns the lane's totals with the bytes that arrived.
func playLane(t *testing.T, model *predictor.Model, cfg link.Config, ticks int) (sent laneTotals, arrived int64) {
	t.Helper()
	l, err := newLane(model)
	if err != nil {
		t.Fatal(err)
	}
	l.configure(cfg)
	receiver := wire.NewReceiver(wire.ReceiverOptions{})
	for i := range ticks {
		now := time.Duration(i) * tick
		observations, removals := testCity().at(nil, i)
		if err := l.tick(now, observations, removals); err != nil {
			t.Fatal(err)
		}
		if err := l.down.deliver(now, receiver.Apply); err != nil {
			t.Fatal(err)
		}
		if ack := receiver.AppendAck(nil, now); len(ack) > 0 {
			l.up.send(now, ack)
		}
		if err := l.up.deliver(now, l.peer.Ack); err != nil {
			t.Fatal(err)
		}
	}
	return l.totals(), receiver.Stats(0).Bytes
}

func TestLostPacketsAreCounted(t *testing.T) {
	delta, err := predictor.Baseline("delta")
	if err != nil {
		t.Fatal(err)
	}
	perfect, arrived := playLane(t, delta, link.Config{}, 200)
	if perfect != (laneTotals{Bytes: arrived}) {
		t.Errorf("on a perfect link %d bytes arrived, and the totals are %+v", arrived, perfect)
	}
	lossy, arrived := playLane(t, delta, link.Config{Loss: 0.3}, 200)
	if lossy.Bytes < perfect.Bytes || arrived >= lossy.Bytes || lossy.ModelBytes != 0 {
		t.Errorf("with loss %d bytes arrived, and the totals are %+v; without it %d were sent", arrived, lossy, perfect.Bytes)
	}
}

func TestLearnedModelIsCountedAndSaves(t *testing.T) {
	delta, err := predictor.Baseline("delta")
	if err != nil {
		t.Fatal(err)
	}
	const ticks = int(2 * time.Minute / tick)
	plain, _ := playLane(t, delta, link.Config{}, ticks)
	online, _ := playLane(t, nil, link.Config{}, ticks)
	if !online.UsesModel || online.ModelBytes == 0 || online.Bytes >= plain.Bytes {
		t.Errorf("the totals are %+v with learning, and %+v without", online, plain)
	}
}
