package predictor_test

import (
	"math"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/modelfile"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

const (
	threshold = 0.5
	tick      = 100 * time.Millisecond
)

// stored returns the model files of format version 1, trained on a little
// synthetic play. They stay as they are, to show that later releases open them.
var stored = sync.OnceValue(func() (models []*predictor.Model) {
	paths, err := filepath.Glob("testdata/v1/*" + modelfile.Ext)
	if err != nil {
		panic(err)
	}
	for _, path := range paths {
		m, err := predictor.Load(path)
		if err != nil {
			panic(err)
		}
		models = append(models, m)
	}
	return models
})

func storedModel(name string) *predictor.Model {
	return stored()[slices.IndexFunc(stored(), func(m *predictor.Model) bool { return m.Name == name })]
}

// allModels returns every trained model, and every baseline untuned.
var allModels = sync.OnceValue(func() []*predictor.Model {
	models := slices.DeleteFunc(slices.Clone(stored()), func(m *predictor.Model) bool { return slices.Contains(predictor.Baselines(), m.Name) })
	for _, name := range predictor.Baselines() {
		m, err := predictor.Baseline(name)
		if err != nil {
			panic(err)
		}
		if !m.Snapshots() {
			models = append(models, m)
		}
	}
	return models
})

// forEachModel runs a test for every predictor.
func forEachModel(t *testing.T, test func(*testing.T, predictor.Config)) {
	t.Helper()
	for _, m := range allModels() {
		t.Run(m.Name, func(t *testing.T) {
			test(t, predictor.Config{Model: m, Threshold: threshold, Tick: tick, TeleportSpeed: 10 * play.Speed})
		})
	}
}

// A rig is a sender and one receiver, with a link that the test controls.
type rig struct {
	t        *testing.T
	now      time.Duration
	skew     time.Duration // how far the receiver's clock is ahead
	sender   *predictor.Sender
	peer     *predictor.Peer
	receiver *wire.Receiver
	budget   int
	cut      bool     // packets are lost
	tolerant bool     // the receiver may refuse them
	sent     [][]byte // every packet so far
}

func newRig(t *testing.T, cfg predictor.Config) *rig {
	t.Helper()
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, sender: sender, budget: math.MaxInt}
	r.join(0)
	return r
}

func (r *rig) join(smoothing time.Duration) {
	r.peer, r.receiver = r.sender.Join(), wire.NewReceiver(wire.ReceiverOptions{Smoothing: smoothing})
}

// step moves the clock on by a tick, and replicates.
func (r *rig) step(observations ...predictor.Observation) {
	r.t.Helper()
	r.now += tick
	r.again(observations...)
}

func (r *rig) again(observations ...predictor.Observation) {
	r.t.Helper()
	if err := r.sender.Tick(r.now, observations); err != nil {
		r.t.Fatal(err)
	}
	for budget := r.budget; ; {
		packet := r.peer.AppendPacket(nil, budget)
		if len(packet) == 0 {
			return
		}
		budget -= len(packet)
		r.sent = append(r.sent, packet)
		if !r.cut {
			r.deliver(packet)
		}
	}
}

func (r *rig) deliver(packet []byte) {
	r.t.Helper()
	if err := r.receiver.Apply(r.now+r.skew, packet); err != nil && !r.tolerant {
		r.t.Fatal(err)
	}
	r.acknowledge()
}

func (r *rig) acknowledge() {
	r.t.Helper()
	if ack := r.receiver.AppendAck(nil, r.now+r.skew); len(ack) > 0 {
		if err := r.peer.Ack(r.now, ack); err != nil {
			r.t.Fatal(err)
		}
	}
}

// at returns an observation of avatar 1.
func at(x, y float64) predictor.Observation {
	return predictor.Observation{ID: 1, Pos: predictor.Vec{X: x, Y: y}}
}

// run moves avatar 1 round a wide circle for some ticks, checking the bound, and returns where it ends.
func (r *rig) run(ticks int) (last predictor.Observation) {
	r.t.Helper()
	for i := range ticks {
		pos := trace.Toward(float64(i) / 20).Scale(10)
		last = at(pos.X, pos.Y)
		r.step(last)
		r.wantNear(last, threshold)
	}
	return last
}

func (r *rig) shown(id uint64) predictor.Vec {
	r.t.Helper()
	pose, ok := r.receiver.At(id, r.now+r.skew)
	if !ok {
		r.t.Fatalf("at %v the receiver does not show avatar %d", r.now, id)
	}
	return pose.Pos
}

func (r *rig) wantNear(truth predictor.Observation, within float64) {
	r.t.Helper()
	if miss := r.shown(truth.ID).Sub(truth.Pos).Norm(); !(miss <= within) {
		r.t.Fatalf("at %v avatar %d is shown %g from the truth, want at most %g", r.now, truth.ID, miss, within)
	}
}

func (r *rig) ids() []uint64 {
	var ids []uint64
	for id := range r.receiver.All(r.now + r.skew) {
		ids = append(ids, id)
	}
	slices.Sort(ids)
	return ids
}
