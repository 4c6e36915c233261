package predictor_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// These tests break a connection in the ways that games do, and time its recovery.

const fastTick = 50 * time.Millisecond

// A session plays one avatar at 20 Hz over a perfect link, which a test then breaks.
type session struct {
	*rig
	path  func(t float64) predictor.Vec
	truth predictor.Observation
}

// Updates of a circle come twice a second, and those of a line only at heartbeats.
var paths = map[string]func(float64) predictor.Vec{
	"circle": circle,
	"line":   func(t float64) predictor.Vec { return predictor.Vec{X: 5 * t} },
}

func forEachPath(t *testing.T, test func(t *testing.T, start func() *session)) {
	t.Helper()
	for name, path := range paths {
		t.Run(name, func(t *testing.T) {
			test(t, func() *session {
				return &session{rig: newRig(t, predictor.Config{Threshold: threshold, Tick: fastTick}), path: path}
			})
		})
	}
}

// play runs for a time, and returns how far into it the replica was last wrong.
func (s *session) play(length time.Duration, afterTick ...func()) (wrongUntil time.Duration) {
	s.t.Helper()
	for start := s.now; s.now < start+length; {
		s.now += fastTick
		s.truth = predictor.Observation{ID: 1, Pos: s.path(s.now.Seconds())}
		s.again(s.truth)
		for _, f := range afterTick {
			f()
		}
		if pose, ok := s.receiver.At(1, s.now+s.skew); !ok || s.truth.Pos.Sub(pose.Pos).Norm() > threshold || len(s.ids()) > 1 {
			wrongUntil = s.now - start
		}
	}
	return wrongUntil
}

func (s *session) wantRecovery(within time.Duration, what string) {
	s.t.Helper()
	if wrong := s.play(within + 12*time.Second); wrong > within {
		s.t.Errorf("%s: the replica is still wrong after %v", what, wrong)
	}
}

func TestAReconnectionIgnoresWhatIsLeftOfTheOldConnection(t *testing.T) {
	forEachPath(t, func(t *testing.T, start func() *session) {
		for _, restarted := range []bool{false, true} {
			for _, leftover := range []string{"ack", "packet"} {
				s := start()
				s.cut = true
				s.play(fastTick)
				hello := s.sent[0]
				if err := s.receiver.Apply(s.now, hello); err != nil {
					t.Fatal(err)
				}
				ack := s.receiver.AppendAck(nil, s.now)

				if restarted { // so the old ack has the very number of the new packet
					s = start()
				} else {
					s.join(0)
				}
				s.cut, s.tolerant = true, true
				s.play(fastTick)
				s.cut = false
				if leftover == "packet" {
					s.deliver(hello)
				} else if err := s.peer.Ack(s.now, ack); err != nil {
					t.Fatal(err)
				}
				s.wantRecovery(3*time.Second, fmt.Sprintf("old %s, restarted %t", leftover, restarted))
			}
		}
	})
}

func TestTheServerPauses(t *testing.T) {
	forEachPath(t, func(_ *testing.T, start func() *session) {
		for _, pause := range []time.Duration{fastTick, 250 * time.Millisecond, 7 * time.Second, time.Minute} {
			s := start()
			s.play(6 * time.Second)
			for range pause / fastTick {
				s.skew += fastTick
				s.again(s.truth)
			}
			if pause > fastTick {
				s.wantNear(s.truth, threshold) // and so is still there
			}
			s.wantRecovery(500*time.Millisecond, fmt.Sprint("a pause of ", pause))
		}
	})
}

func TestTheClientFreezes(t *testing.T) {
	forEachPath(t, func(t *testing.T, start func() *session) {
		for _, before := range []time.Duration{0, 4900 * time.Millisecond, 20 * time.Second} {
			for _, freeze := range []time.Duration{200 * time.Millisecond, 700 * time.Millisecond, 3 * time.Second, 6100 * time.Millisecond, 14 * time.Second} {
				for _, ackEach := range []bool{false, true} {
					s := start()
					s.play(before)
					s.cut, s.sent = true, nil
					s.play(freeze)
					for _, packet := range s.sent {
						if ackEach {
							s.deliver(packet)
						} else if err := s.receiver.Apply(s.now, packet); err != nil {
							t.Fatal(err)
						}
					}
					s.cut = false
					s.acknowledge()
					s.wantRecovery(500*time.Millisecond, fmt.Sprintf("a freeze of %v after %v", freeze, before))
				}
			}
		}
	})
}

func TestWaitingToReadAnAckIsNoDelay(t *testing.T) {
	forEachPath(t, func(t *testing.T, start func() *session) {
		for name, report := range map[string]func(s *session, packet []byte){
			"the game's own": func(s *session, packet []byte) { s.peer.Delivered(s.now, wire.Sequence(packet)) },
			"the receiver's": func(s *session, _ []byte) { s.acknowledge() },
		} {
			s := start()
			s.cut = true
			var arrived [][]byte
			wrong := s.play(time.Minute, func() {
				for _, packet := range arrived {
					report(s, packet)
				}
				for _, packet := range s.sent {
					if err := s.receiver.Apply(s.now, packet); err != nil {
						t.Fatal(err)
					}
				}
				arrived, s.sent = s.sent, nil
			})
			if wrong > 0 {
				t.Errorf("%s acks, a tick late: the replica is wrong after %v", name, wrong)
			}
		}
	})
}

func TestTheGameMayGiveTheRoundTrip(t *testing.T) {
	r := newRig(t, plain())
	r.peer.SetRoundTrip(80 * time.Millisecond)
	if r.step(at(0, 0)); r.receiver.SenderTime(r.now) != r.now+40*time.Millisecond {
		t.Errorf("at %v the sender's time is taken to be %v", r.now, r.receiver.SenderTime(r.now))
	}
}

func TestADamagedPacketIsForgottenWithinAMinute(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries every bit")
	}
	forEachPath(t, func(_ *testing.T, start func() *session) {
		for _, when := range []time.Duration{0, 2 * time.Second, 50 * time.Second} { // two are hellos
			for damage, done := 0, false; !done; damage++ {
				s := start()
				s.play(when)
				for s.cut, s.sent = true, nil; len(s.sent) == 0; {
					s.play(fastTick)
				}
				packet := s.sent[0]
				if bits := 8 * len(packet); damage < bits {
					packet[damage/8] ^= 1 << (damage % 8)
				} else {
					packet = packet[:damage-bits]
					done = len(packet) == len(s.sent[0])-1
				}
				s.cut, s.tolerant = false, true
				s.deliver(packet)
				s.wantRecovery(time.Minute, fmt.Sprintf("damage %d at %v", damage, when))
			}
		}
	})
}

func TestAPeerThatNobodyDrainsDoesNotGrow(t *testing.T) {
	for _, budget := range []int{-1, 0} { // never asked, and asked for less than fits
		r, avatars := newRig(t, plain()), row(50, 0)
		r.step(avatars...)
		next := uint64(len(avatars))
		heapAfter := func(ticks int) int64 {
			for i := range ticks {
				o := &avatars[1+i%49]
				r.sender.Remove(o.ID)
				o.ID, next = next, next+1
				for k := range avatars {
					avatars[k].Pos.Y = float64(i % 2)
				}
				r.now += tick
				if err := r.sender.Tick(r.now, avatars); err != nil {
					t.Fatal(err)
				}
				if budget >= 0 {
					r.peer.AppendPacket(nil, budget)
				}
			}
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return int64(stats.HeapAlloc)
		}
		if before := heapAfter(1000); heapAfter(30_000)-before > 100_000 {
			t.Errorf("at a budget of %d the heap grew", budget)
		}
		if r.step(avatars...); len(r.ids()) != len(avatars) {
			t.Errorf("at a budget of %d the receiver then shows %v", budget, r.ids())
		}
	}
}

func TestAnUnknownFacingStaysUnknown(t *testing.T) {
	cfg := plain()
	cfg.AngleThreshold = 0.1
	r, avatars := newRig(t, cfg), row(4, 0)
	r.join(tick / 2)
	for _, facing := range []float64{math.NaN(), 2, math.NaN(), 0} {
		avatars[3].Facing = facing
		r.step(avatars...)
		got, _ := r.receiver.At(3, r.now+tick)
		other, _ := r.receiver.At(2, r.now)
		if math.IsNaN(got.Facing) != math.IsNaN(facing) || math.Abs(got.Facing-facing) > 0.1 || other.Facing != 0 || len(r.ids()) != 4 {
			t.Errorf("a facing of %g arrives as %g, and one of 0 as %g, among %v", facing, got.Facing, other.Facing, r.ids())
		}
	}
}
