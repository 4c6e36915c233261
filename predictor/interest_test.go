package predictor_test

import (
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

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

func TestPeersWriteTheSamePacketsFromManyGoroutines(t *testing.T) {
	play := func(run func(func())) [8][]byte {
		cfg := plain()
		cfg.InterestRadius = 5
		sender, avatars := newRig(t, cfg).sender, row(40, 0)
		var peers [8]*predictor.Peer
		var sent [8][]byte
		for i := range peers {
			if peers[i] = sender.Join(); peers[i].Follow(uint64(5*i)) != nil {
				t.Fatal("cannot follow")
			}
		}
		for now := tick; now < 50*tick; now += tick {
			for i := range avatars {
				avatars[i].Pos.Y = 4 * math.Sin(now.Seconds()*float64(i%5))
			}
			if err := sender.Tick(now, avatars); err != nil {
				t.Fatal(err)
			}
			var writing sync.WaitGroup
			for i, peer := range peers {
				writing.Add(1)
				run(func() {
					defer writing.Done()
					from := len(sent[i])
					sent[i] = peer.AppendPacket(sent[i], predictor.DefaultMTU)
					peer.Delivered(now, wire.Sequence(sent[i][from:]))
				})
			}
			writing.Wait()
		}
		return sent
	}
	if !reflect.DeepEqual(play(func(f func()) { f() }), play(func(f func()) { go f() })) {
		t.Error("the packets differ")
	}
}
