package predictor_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/sim/link"
	"github.com/mlreckon/mlreckon/trace"
)

// circlers returns avatars on circles of several sizes, and one that stands still.
func circlers(n int, now time.Duration) []predictor.Observation {
	avatars := make([]predictor.Observation, n)
	for i := range avatars[1:] {
		radius := play.Speed * float64(2+i%7)
		angle := float64(i) + play.Speed*now.Seconds()/radius
		avatars[i+1] = predictor.Observation{ID: uint64(i + 1), Pos: trace.Toward(angle).Scale(radius), Facing: trace.Wrap(angle + math.Pi/2)}
	}
	return avatars
}

func (r *rig) setModel(m *predictor.Model) {
	r.t.Helper()
	if err := r.sender.SetModel(m); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) circle(n, ticks int) {
	r.t.Helper()
	for range ticks {
		avatars := circlers(n, r.now+tick)
		r.step(avatars...)
		for _, truth := range avatars {
			r.wantNear(truth, threshold)
		}
	}
}

func TestAnyModelMayFollowAnyOther(t *testing.T) {
	r := newRig(t, plain())
	for _, from := range allModels() {
		for _, to := range allModels() {
			if from.Snapshots() || to.Snapshots() {
				continue
			}
			r.setModel(from)
			r.circle(4, 3)
			r.setModel(to)
			r.circle(4, 3)
		}
	}
}

func TestANewModelGetsTheHistoryAndNeighboursThatItNeeds(t *testing.T) {
	var remembered float64
	var neighbours int
	r := newRig(t, plain())
	r.circle(4, 50)
	r.setModel(predictor.Custom("needy", func(motion.Settings) predictor.Predictor {
		return needy(func(a *predictor.Avatar) {
			remembered, neighbours = a.Now().T-a.Past()[0].T, 0
			for range a.Neighbours() {
				neighbours++
			}
		})
	}))
	if neighbours != 3 {
		t.Errorf("the model saw %d neighbours at once, want 3", neighbours)
	}
	if r.circle(4, 100); remembered < 4 {
		t.Errorf("the model saw %g s of history, want 4", remembered)
	}
}

type needy func(*predictor.Avatar)

func (n needy) Predict(a *predictor.Avatar) predictor.Motion { n(a); return predictor.Motion{} }
func (needy) Traits() predictor.Traits {
	return predictor.Traits{Needs: features.Needs{Memory: 4, Radius: 1000}}
}

func TestARefusedModelChangesNothing(t *testing.T) {
	cfg := plain()
	cfg.Model = storedModel("path")
	quick := *cfg.Model.Training
	quick.Tick /= 10
	delta, err := predictor.Baseline("delta")
	if err != nil {
		t.Fatal(err)
	}
	unusable := predictor.Custom("coarse", func(motion.Settings) predictor.Predictor { return coarse{} })
	r, untouched := newRig(t, cfg), newRig(t, cfg)
	for _, m := range []*predictor.Model{{Name: "empty"}, {Name: "path", Training: &quick, Params: cfg.Model.Params}, delta, unusable} {
		if r.sender.SetModel(m) == nil {
			t.Errorf("model %s was accepted", m.Name)
		}
		r.circle(4, 20)
		untouched.circle(4, 20)
	}
	if r.peer.Stats() != untouched.peer.Stats() {
		t.Errorf("the peer sent %+v, want %+v", r.peer.Stats(), untouched.peer.Stats())
	}
}

type coarse struct{ needy }

func (coarse) Traits() predictor.Traits { return predictor.Traits{Steps: predictor.Steps{Vel: 1e30}} }

// A badRig has a link that loses, repeats and reorders packets and acks.
type badRig struct {
	*rig
	down, up *link.Link
}

// play runs a tick, whose packets may bypass the link, and returns the worst replica's error.
func (r badRig) play(bypass bool) (worst float64) {
	r.t.Helper()
	r.cut, r.sent = !bypass, nil
	avatars := circlers(6, r.now+tick)
	if r.step(avatars...); !bypass {
		for _, packet := range r.sent {
			r.down.Send(r.now, packet)
		}
	}
	if err := r.exchange(); err != nil {
		r.t.Fatal(err)
	}
	for _, truth := range avatars {
		pose, ok := r.receiver.At(truth.ID, r.now+(r.now-r.receiver.SenderTime(r.now))) // whatever jitter did to its clock
		if !ok {
			r.t.Fatalf("avatar %d is gone at %v", truth.ID, r.now)
		}
		worst = max(worst, truth.Pos.Sub(pose.Pos).Norm())
	}
	return worst
}

func (r badRig) exchange() (err error) {
	for packet, _, ok := r.down.Receive(r.now); ok; packet, _, ok = r.down.Receive(r.now) {
		err = errors.Join(err, r.receiver.Apply(r.now, packet))
		if ack := r.receiver.AppendAck(nil, r.now); len(ack) > 0 {
			r.up.Send(r.now, ack)
		}
	}
	for ack, _, ok := r.up.Receive(r.now); ok; ack, _, ok = r.up.Receive(r.now) {
		err = errors.Join(err, r.peer.Ack(r.now, ack))
	}
	return err
}

// The link is bad until a swap, or until just after it. Packets in the old format then arrive behind those in the new.
func TestSwappingOverABadLink(t *testing.T) {
	bad := link.Config{Latency: 250 * time.Millisecond, Jitter: 240 * time.Millisecond, Loss: 0.3, Duplicate: 0.1}
	for seed := range uint64(20) {
		r := badRig{newRig(t, plain()), link.New(bad, 2*seed), link.New(bad, 2*seed+1)}
		r.circle(6, 5)
		for i, m := range []*predictor.Model{storedModel("path"), nil, storedModel("lead"), storedModel("path"), storedModel("kinematic")} {
			for range 10 {
				r.play(false)
			}
			r.setModel(m)
			lossy, repair := 2*(i%2), 20*(i%2) // ticks
			for n := range repair + 10 {
				if worst := r.play(n >= lossy); n >= repair && worst > threshold {
					t.Fatalf("seed %d: %d ticks after swap %d a replica is %g off", seed, n, i, worst)
				}
			}
		}
	}
}
