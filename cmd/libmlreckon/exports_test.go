//go:build cgo

package main

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/mlreckon/mlreckon/predictor"
)

// A test cannot import "C", so these use the names that cgo gives to C's.
type (
	handle      = _Ctype_mlr_handle
	observation = _Ctype_mlr_observation
)

func sizeOf[T any]() _Ctype_uint32_t { return _Ctype_uint32_t(len(bytesOf(new(T)))) }

func lastError() string {
	text, _, _ := strings.Cut(unsafe.String((*byte)(unsafe.Pointer(mlr_last_error())), _Ciconst_MESSAGE_SIZE), "\x00")
	return text
}

type panicking struct{}

func (panicking) Predict(*predictor.Avatar) predictor.Motion { panic("out of order") }

func TestPanicStaysInside(t *testing.T) {
	runtime.LockOSThread() // as a call from C is
	defer runtime.UnlockOSThread()
	s, err := newSender(predictor.Config{Threshold: 1, Tick: time.Second, Predictor: panicking{}})
	if err != nil {
		t.Fatal(err)
	}
	h := senders.add(s)
	moving := observation{velocity: cVec(predictor.Vec{X: 1}), flags: _Ciconst_MLR_HAS_VELOCITY}
	for _, want := range []string{"out of order", "free it"} {
		if status := mlr_sender_tick(h, 0, &moving, 1); status != _Ciconst_MLR_ERR_INTERNAL || !strings.Contains(lastError(), want) {
			t.Errorf("got status %d and %q, want an internal fault with %q", status, lastError(), want)
		}
	}
	if mlr_free(h) != 0 {
		t.Error("the damaged sender cannot be freed:", lastError())
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	const avatars, size = 20, 2 * predictor.DefaultMTU
	var (
		config                        = _Ctype_mlr_config{size: sizeOf[_Ctype_mlr_config](), threshold: 0.5, tick_us: 50_000}
		options                       = _Ctype_mlr_receiver_options{size: sizeOf[_Ctype_mlr_receiver_options](), smoothing_us: 100_000}
		s, p, r, v                    handle
		now                           _Ctype_int64_t
		next, sent, acked, known, all _Ctype_int32_t
		id                            _Ctype_uint64_t
		observations                  [avatars]observation
		poses                         [avatars]_Ctype_mlr_pose
		buffer                        [size]_Ctype_uint8_t
		packets                       [2]_Ctype_mlr_packet
		advice                        _Ctype_mlr_advice
	)
	status := mlr_sender_new(&config, &s) | mlr_sender_join(s, &p) | mlr_receiver_new(&options, &r) | mlr_advisor_new(&config, &v)
	frames := func() {
		for range 200 {
			now += config.tick_us
			for i := range observations {
				x := 5 * math.Sin(float64(now)/1e6+float64(i))
				observations[i] = observation{id: _Ctype_uint64_t(i), position: cVec(predictor.Vec{X: x})}
			}
			budget := _Ctype_mlr_budget{peer: p, bytes: size}
			next = 0
			status |= mlr_sender_tick(s, now, &observations[0], avatars)
			status |= mlr_sender_packets(s, &budget, 1, &next, &buffer[0], size, &packets[0], 2, &sent)
			if sent > 0 {
				status |= mlr_receiver_apply(r, now, &buffer[0], packets[0].size)
				status |= mlr_receiver_ack(r, now, &buffer[0], size, &acked)
				status |= mlr_sender_acks(s, &_Ctype_mlr_ack{peer: p, arrived_us: now, size: acked}, 1, &buffer[0], size)
				status |= mlr_sender_delivered(s, &_Ctype_mlr_delivery{peer: p, learned_us: now, sequence: packets[0].sequence}, 1)
			}
			status |= mlr_receiver_poses(r, now, &poses[0], avatars, &all) | mlr_receiver_pose(r, now, id, &poses[0], &known)
			status |= mlr_advisor_tick(v, now, &observations[0], avatars) | mlr_advisor_velocities(v, &id, 1, &advice)
		}
	}
	allocations := testing.AllocsPerRun(2, frames)
	if allocations > 0 || status != 0 || all != avatars || advice.known == 0 {
		t.Errorf("got %g allocations, status %d, %d poses and advice %v", allocations, status, all, advice)
	}
}

func TestSnapshotsAllocateNothing(t *testing.T) {
	const avatars, size = 20, predictor.DefaultMTU
	var (
		p, r                        handle
		now                         _Ctype_int64_t
		next, sent, acked, all, hit _Ctype_int32_t
		id                          _Ctype_uint64_t
		entities                    [avatars]_Ctype_mlr_entity
		values                      [avatars]_Ctype_double
		buffer                      [size]_Ctype_uint8_t
		packet                      _Ctype_mlr_packet
		view                        _Ctype_mlr_view
		newest                      _Ctype_int64_t
		message                     [predictor.MaxMessage]_Ctype_uint8_t
		event                       = _Ctype_mlr_event{size: sizeOf[_Ctype_mlr_event]()}
		sending                     = _Ctype_mlr_peer_figures{size: sizeOf[_Ctype_mlr_peer_figures]()}
		receiving                   = _Ctype_mlr_receiver_figures{size: sizeOf[_Ctype_mlr_receiver_figures]()}
	)
	s := snapshotSender(t)
	status := mlr_sender_join(s, &p) | mlr_receiver_new(nil, &r)
	frames := func() {
		for range 200 {
			now += 50_000
			for i := range entities {
				entities[i] = _Ctype_mlr_entity{id: _Ctype_uint64_t(i), position: cVec(predictor.Vec{X: math.Sin(float64(now) / 1e6)})}
			}
			status |= mlr_sender_tick_entities(s, now, &entities[0], avatars, &values[0], 1)
			budget := _Ctype_mlr_budget{peer: p, bytes: size}
			for next = 0; next < 1; {
				status |= mlr_sender_packets(s, &budget, 1, &next, &buffer[0], size, &packet, 1, &sent)
				if sent > 0 {
					status |= mlr_receiver_apply(r, now, &buffer[0], packet.size)
				}
			}
			status |= mlr_receiver_ack(r, now, &buffer[0], size, &acked)
			status |= mlr_sender_acks(s, &_Ctype_mlr_ack{peer: p, arrived_us: now, size: acked}, 1, &buffer[0], size)
			status |= mlr_receiver_entities(r, now, &view, &entities[0], avatars, &values[0], 1, &all)
			status |= mlr_peer_own(p, &id, 1) | mlr_peer_send(p, &message[0], 1)
			status |= mlr_receiver_event(r, now, &event, &message[0], predictor.MaxMessage)
			status |= mlr_receiver_newest(r, id, &newest, &entities[0], &values[0], 1, &hit)
			status |= mlr_peer_rewind(p, &view, &id, 1, &entities[0], &values[0], 1, &hit)
			status |= mlr_peer_dashboard(p, &sending) | mlr_receiver_dashboard(r, now, &receiving)
		}
	}
	allocations := testing.AllocsPerRun(2, frames)
	if allocations > 0 || status != 0 || all != avatars || hit != 1 {
		t.Errorf("got %g allocations, status %d, %d entities and %d rewound", allocations, status, all, hit)
	}
}

func snapshotSender(t *testing.T) handle {
	t.Helper()
	fields, _ := predictor.ParseFields("pos=0.01,health=1")
	s, err := newSender(predictor.Config{Tick: 50 * time.Millisecond, Classes: []predictor.Class{{Fields: fields}}, NoLearning: true})
	if err != nil {
		t.Fatal(err)
	}
	return senders.add(s)
}

// If calls for different peers took turns, the inner one would never return.
func TestOnePeerDoesNotHoldUpAnother(t *testing.T) {
	var (
		busy, other handle
		next, sent  _Ctype_int32_t
		buffer      [predictor.DefaultMTU]_Ctype_uint8_t
		packet      _Ctype_mlr_packet
	)
	s := snapshotSender(t)
	status := mlr_sender_join(s, &busy) | mlr_sender_join(s, &other) | mlr_sender_tick(s, 0, nil, 0)
	withPeer(busy, arguments{}, func(*peer) error {
		budget := _Ctype_mlr_budget{peer: other, bytes: predictor.DefaultMTU}
		status |= mlr_sender_packets(s, &budget, 1, &next, &buffer[0], predictor.DefaultMTU, &packet, 1, &sent)
		return nil
	})
	if status != 0 || sent != 1 {
		t.Errorf("got status %d and %d packets", status, sent)
	}
}
