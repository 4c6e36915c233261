package main

import (
	"context"
	"errors"
	"iter"
	"maps"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// lossyConn drops every third packet, the first included.
type lossyConn struct {
	net.PacketConn
	packets int
	acked   atomic.Bool
}

func (c *lossyConn) WriteTo(packet []byte, addr net.Addr) (int, error) {
	// A sender leaves the format out of its packets once it has had an ack.
	if errors.Is(wire.NewReceiver(wire.ReceiverOptions{}).Apply(0, packet), wire.ErrNoFormat) {
		c.acked.Store(true)
	}
	c.packets++
	if c.packets%3 == 1 {
		return len(packet), nil
	}
	return c.PacketConn.WriteTo(packet, addr)
}

func TestClientsFollowTheServer(t *testing.T) {
	for name, threshold := range map[string]float64{"snapshots": 0, "threshold updates": 0.5} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cfg, err := configure("", threshold)
			if err != nil {
				t.Fatal(err)
			}
			cfg.Tick = 10 * time.Millisecond
			cfg.Heartbeat = time.Second
			follow(t, cfg, max(threshold, 0.01))
		})
	}
}

// follow waits at each step for what a client draws, so a slow machine only takes longer.
func follow(t *testing.T, cfg predictor.Config, tolerance float64) {
	t.Helper()
	socket, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	conn := &lossyConn{PacketConn: socket}
	const finish = 2 * time.Second // where the runners are put to rest
	var resting atomic.Bool
	game := func(now time.Duration) []predictor.Observation {
		if resting.Load() {
			now = finish
		}
		return runners(now)
	}
	ctx, stop := context.WithCancel(t.Context())
	var server sync.WaitGroup
	defer server.Wait()
	defer stop()
	server.Go(func() {
		if err := errors.Join(serve(ctx, conn, cfg, game), conn.Close()); err != nil {
			t.Error(err)
		}
	})

	settled := func(poses map[uint64]wire.Pose) bool {
		for _, truth := range runners(finish) {
			if pose, ok := poses[truth.ID]; !ok || truth.Pos.Sub(pose.Pos).Norm() > tolerance {
				return false
			}
		}
		return true
	}
	playUntil(t, socket.LocalAddr(), "the runners moved and then settled", func(poses map[uint64]wire.Pose) bool {
		if poses[0].Pos.Y > 2 && conn.acked.Load() {
			resting.Store(true)
		}
		return resting.Load() && settled(poses)
	})
	playUntil(t, socket.LocalAddr(), "a late client saw them", settled)
}

func playUntil(t *testing.T, server net.Addr, what string, done func(map[uint64]wire.Pose) bool) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	conn, err := new(net.Dialer).DialContext(ctx, "udp", server.String())
	if err != nil {
		t.Fatal(err)
	}
	var poses map[uint64]wire.Pose
	err = play(ctx, conn, func(avatars iter.Seq2[uint64, wire.Pose]) {
		poses = maps.Collect(avatars)
		if done(poses) {
			stop()
		}
	})
	if err := errors.Join(err, conn.Close()); err != nil || !errors.Is(ctx.Err(), context.Canceled) {
		t.Fatalf("it never happened that %s: error %v, last frame %v", what, err, poses)
	}
}
