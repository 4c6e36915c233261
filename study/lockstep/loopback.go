package lockstep

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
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
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", server.String())
	if err != nil {
		return err
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	write := func(data []byte) error {
		_, err := conn.Write(data)
		return err
	}
	for buffer := make([]byte, readSize); !b.done; {
		// The deadline wakes the bot for its next event.
		if err := conn.SetReadDeadline(epoch.Add(b.next())); err != nil {
			return err
		}
		switch n, err := conn.Read(buffer); {
		case err == nil:
			b.down.Send(time.Since(epoch), buffer[:n])
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return fmt.Errorf("the connection ended before the game: %w", err)
		}
		if err := b.step(time.Since(epoch), write); err != nil {
			return err
		}
	}
	return nil
}
