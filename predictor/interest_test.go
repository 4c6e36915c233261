package predictor_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

func TestFollowSeesTheNearest(t *testing.T) {
	cfg := plain()
	if err := newRig(t, cfg).peer.Follow(1); err == nil {
		t.Error("Follow worked with no interest radius")
	}
	for _, tt := range []struct {
		radius  float64
		maxNear int
	}{{2.5, 0}, {1000, 4}} {
		cfg.InterestRadius, cfg.MaxNear = tt.radius, tt.maxNear
		r := newRig(t, cfg)
		for _, own := range []uint64{10, 200} {
			if err := r.peer.Follow(own); err != nil {
				t.Fatal(err)
			}
			r.step(row(300, 0)...)
			if want := []uint64{own - 2, own - 1, own + 1, own + 2}; !slices.Equal(r.ids(), want) {
				t.Errorf("%+v: the receiver shows %v, want %v", tt, r.ids(), want)
			}
		}
		r.sender.Remove(200) // its player keeps seeing the place
		for range 5 {
			r.step(slices.Delete(row(300, 0), 200, 201)...)
		}
		if want := []uint64{198, 199, 201, 202}; !slices.Equal(r.ids(), want) {
			t.Errorf("%+v: after a death the receiver shows %v, want %v", tt, r.ids(), want)
		}
	}
}

func following(t *testing.T, radius float64) *rig {
	t.Helper()
	cfg := plain()
	cfg.InterestRadius = radius
	r := newRig(t, cfg)
	if err := r.peer.Follow(0); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAnAvatarEntersAtTheRadiusAndLeavesATenthFurtherOff(t *testing.T) {
	r := following(t, 10)
	for _, step := range []struct {
		distance float64
		seen     bool
	}{{12, false}, {10.5, false}, {9.9, true}, {10.9, true}, {11.1, false}, {10.1, false}} {
		for range 2 { // the peer looks round five times a second
			r.step(predictor.Observation{ID: 0}, at(step.distance, 0))
		}
		if seen := len(r.ids()) == 1; seen != step.seen {
			t.Errorf("at a distance of %g, seen is %t", step.distance, seen)
		}
	}
}

func TestAPeerThatSkipsTicksCatchesUp(t *testing.T) {
	for name, r := range map[string]*rig{"everyone": newRig(t, plain()), "nearby": following(t, 100)} {
		avatars := row(5, 0)
		r.step(avatars...)
		// While the peer writes nothing, 4 goes, 9 takes its index, and 2 moves once.
		r.sender.Remove(4)
		avatars[4].ID, avatars[2].Pos.Y = 9, 3
		for _, present := range []int{4, 5, 5, 5} {
			r.now += tick
			if err := r.sender.Tick(r.now, avatars[:present]); err != nil {
				t.Fatal(err)
			}
		}
		r.step(avatars...)
		if ids := r.ids(); !slices.Equal(ids[len(ids)-4:], []uint64{1, 2, 3, 9}) {
			t.Errorf("%s: the receiver shows %v", name, ids)
		}
		r.wantNear(avatars[2], threshold)
	}
}

// A spectator is one client of a crowd. Its acks take some ticks, and some are lost.
type spectator struct {
	peer     *predictor.Peer
	receiver *wire.Receiver
	lag      int
	acks     [][]byte // by tick
	sent     []byte
}

// watch replicates a tick, and checks the avatars in view against the truth.
func (s *spectator) watch(now time.Duration, avatars []predictor.Observation, snapshots bool) (err error) {
	if n := len(s.acks) - 1 - s.lag; n >= 0 && len(s.acks[n]) > 0 && (s.lag == 0 || n%11 != s.lag) {
		err = s.peer.Ack(now, s.acks[n])
	}
	for packet := s.peer.AppendPacket(nil, math.MaxInt); len(packet) > 0; packet = s.peer.AppendPacket(nil, math.MaxInt) {
		s.sent, err = append(s.sent, packet...), errors.Join(err, s.receiver.Apply(now, packet))
	}
	s.acks = append(s.acks, s.receiver.AppendAck(nil, now))
	for id := range s.peer.Relevant() {
		pose, ok := s.receiver.At(id, now+(now-s.receiver.SenderTime(now)))
		if snapshots {
			var e wire.Entity
			ok = s.receiver.Draw(wire.View{Time: now}, id, &e)
			pose.Pos = e.Pos
		}
		if miss := avatars[id].Pos.Sub(pose.Pos).Norm(); !ok || miss > threshold {
			err = errors.Join(err, fmt.Errorf("at %v avatar %d is %g off; shown: %v", now, id, miss, ok))
		}
	}
	return err
}

// watchCrowd returns what each spectator of a moving crowd is sent.
func watchCrowd(t *testing.T, cfg predictor.Config, run func(func())) (sent [][]byte) {
	t.Helper()
	cfg.InterestRadius, cfg.MaxNear = 100, 12
	sender, avatars := newRig(t, cfg).sender, make([]predictor.Observation, 60)
	spectators := make([]*spectator, 30)
	for i := range spectators {
		spectators[i] = &spectator{peer: sender.Join(), receiver: wire.NewReceiver(wire.ReceiverOptions{}), lag: i % 5}
		if err := spectators[i].peer.Follow(uint64(i)); err != nil {
			t.Fatal(err)
		}
	}
	for n := range 150 {
		for id := range avatars {
			avatars[id] = actor(uint64(id), n*(1+id%3))
		}
		now := time.Duration(n) * cfg.Tick
		if err := sender.Tick(now, avatars); err != nil {
			t.Fatal(err)
		}
		var writing sync.WaitGroup
		errs := make([]error, len(spectators))
		for i, s := range spectators {
			writing.Add(1)
			run(func() {
				defer writing.Done()
				errs[i] = s.watch(now, avatars, len(cfg.Classes) > 0)
			})
		}
		if writing.Wait(); errors.Join(errs...) != nil {
			t.Fatal(errors.Join(errs...))
		}
	}
	for _, s := range spectators {
		sent = append(sent, s.sent)
	}
	return sent
}

func TestACrowdIsSentTheSameRightPacketsFromManyGoroutines(t *testing.T) {
	updates, entropy := plain(), arena(t)
	updates.TeleportSpeed, entropy.Model = 1e6, fitted(t, 0)
	for name, cfg := range map[string]predictor.Config{"dr": updates, "delta": arena(t), "entropy": entropy} {
		t.Run(name, func(t *testing.T) {
			if !reflect.DeepEqual(watchCrowd(t, cfg, func(f func()) { f() }), watchCrowd(t, cfg, func(f func()) { go f() })) {
				t.Error("the packets differ")
			}
		})
	}
}
