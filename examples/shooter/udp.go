package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/mlreckon/mlreckon/predictor/wire"
)

// serve runs a server on a socket until ctx ends.
func serve(ctx context.Context, conn *net.UDPConn, bots, budget int) error {
	s, err := newServer(bots, budget, func(to netip.AddrPort, packet []byte) {
		_, err := conn.WriteToUDPAddrPort(packet, to)
		logIf(err) // it is repaired, as any lost packet is
	})
	if err != nil {
		return err
	}
	return loop(ctx, conn, s.receive, func(now time.Duration) error {
		_, err := s.tick(now)
		return err
	})
}

// join runs a client on a connected socket until ctx ends, and prints the hits.
func join(ctx context.Context, conn *net.UDPConn, name string, out io.Writer) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	errSilent := errors.New("the server is silent")
	watchdog := time.AfterFunc(silence, func() { giveUp(errSilent) })
	defer watchdog.Stop()

	c := newClient(name, func(datagram []byte) {
		_, err := conn.Write(datagram)
		logIf(err)
	})
	receive := func(now time.Duration, _ netip.AddrPort, packet []byte) error {
		watchdog.Reset(silence)
		return c.receiver.Apply(now, packet)
	}
	err := loop(ctx, conn, receive, func(now time.Duration) error {
		news, err := c.frame(now)
		for _, m := range news {
			if m.Kind == hitMessage {
				fmt.Fprintf(out, "%q hit %q\n", c.names[m.Player], c.names[m.Target])
			}
		}
		return err
	})
	if errors.Is(context.Cause(ctx), errSilent) {
		return errSilent
	}
	return err
}

// loop calls step on every tick, and receive for each datagram as it arrives, all on one
// goroutine. It logs their errors and goes on, since a bad datagram changes nothing.
func loop(ctx context.Context, conn *net.UDPConn, receive func(time.Duration, netip.AddrPort, []byte) error, step func(time.Duration) error) error {
	buf := make([]byte, wire.MaxPacket)
	start := time.Now()
	for ctx.Err() == nil {
		now := time.Since(start).Truncate(tick)
		logIf(step(now))
		if err := conn.SetReadDeadline(start.Add(now + tick)); err != nil {
			return err
		}
		for {
			n, from, err := conn.ReadFromUDPAddrPort(buf)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				break
			}
			if err != nil {
				return err
			}
			logIf(receive(time.Since(start), from, buf[:n]))
		}
	}
	return nil
}

func logIf(err error) {
	if err != nil {
		log.Println(err)
	}
}
