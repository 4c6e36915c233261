package live

import (
	"strconv"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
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

func TestModelDownloadIsCounted(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains a model")
	}
	const ticks = 200
	recorded := &trace.Trace{Name: "city", HasFacing: true, Synthetic: true}
	tracks := map[uint64]int{}
	for i := range ticks {
		for _, s := range testCity().samples[i] {
			if _, ok := tracks[s.id]; !ok {
				tracks[s.id] = len(recorded.Tracks)
				recorded.Tracks = append(recorded.Tracks, trace.Track{ID: strconv.FormatUint(s.id, 10)})
			}
			track := &recorded.Tracks[tracks[s.id]]
			track.Samples = append(track.Samples, trace.Sample{T: float64(i) * tick.Seconds(), Pos: s.pos, Facing: s.facing})
		}
	}
	trained, err := train.Run(t.Context(), []trace.Source{trace.Loaded(recorded)}, train.Options{
		Models: []string{"entropy"}, Fields: config().Classes[0].Fields, Config: predictor.Config{Planar: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	model := trained.Models[0]
	sent, _ := playLane(t, model, link.Config{}, ticks)
	if size := int64(len(model.ClientFile())); !sent.UsesModel || sent.ModelBytes < size-maxHeader || sent.ModelBytes > size*5/4 {
		t.Errorf("the model has %d bytes, and the totals are %+v", size, sent)
	}
}
