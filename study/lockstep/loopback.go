package lockstep

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// playTCP plays one game in real time, against a server that it starts on
// loopback. Each bot's stalls and latency lie between it and its socket.
func playTCP(ctx context.Context, rules Rules, bots []*bot) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	running.Go(func() { cancel(Serve(ctx, listener, rules)) })

	epoch := time.Now()
	clients, playing := errgroup.WithContext(ctx)
	for i, b := range bots {
		clients.Go(func() error {
			if err := b.dial(playing, listener.Addr(), epoch); err != nil {
				return fmt.Errorf("client %d: %w", i+1, err)
			}
			return nil
		})
	}
	err = clients.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// dial plays the bot's game over a connection to server.
func (b *bot) dial(ctx context.Context, server net.Addr, epoch time.Time) error {
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	conn, err := new(net.Dialer).DialContext(ctx, "tcp", server.String())
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	incoming := make(chan []byte)
	reading.Go(func() { cancel(forward(ctx, conn, incoming)) })

	write := func(data []byte) error {
		_, err := conn.Write(data)
		return err
	}
	timer := time.NewTimer(0)
	for !b.done {
		select {
		case data := <-incoming:
			b.down.Send(time.Since(epoch), data)
		case <-timer.C:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		now := time.Since(epoch)
		if err := b.step(now, write); err != nil {
			return err
		}
		timer.Reset(b.next() - now)
	}
	return nil
}

// forward passes on what conn receives, until that fails or ctx ends.
func forward(ctx context.Context, conn net.Conn, to chan<- []byte) error {
	buffer := make([]byte, readSize)
	for {
		n, err := conn.Read(buffer)
		if err != nil {
			return fmt.Errorf("the connection ended before the game: %w", err)
		}
		select {
		case to <- bytes.Clone(buffer[:n]):
		case <-ctx.Done():
			return nil
		}
	}
}
