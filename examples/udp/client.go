package main

import (
	"context"
	"errors"
	"iter"
	"log"
	"net"
	"os"
	"time"

	"github.com/mlreckon/mlreckon/predictor/wire"
)

const frame = time.Second / 60

// play joins a server and draws its avatars on every frame, until ctx ends.
// It needs no model, and none of the server's settings.
func play(ctx context.Context, conn net.Conn, draw func(iter.Seq2[uint64, wire.Pose])) error {
	receiver := wire.NewReceiver(wire.ReceiverOptions{Smoothing: 100 * time.Millisecond})
	buf := make([]byte, wire.MaxPacket)
	start := time.Now()
	heard := start
	joined := false
	for ctx.Err() == nil {
		message := []byte{joinMessage}
		if joined {
			message = receiver.AppendAck(append(buf[:0], ackMessage), time.Since(start))
		}
		if !joined || len(message) > 1 {
			if _, err := conn.Write(message); err != nil {
				return err
			}
		}

		draw(receiver.All(time.Since(start)))

		// Packets are applied as they arrive: the receiver sets its clock by them.
		err := conn.SetReadDeadline(nextDeadline(start, frame))
		for err == nil {
			var n int
			n, err = conn.Read(buf)
			if err != nil {
				break
			}
			if err := receiver.Apply(time.Since(start), buf[:n]); err != nil {
				log.Println(err) // a bad packet changes nothing
				continue
			}
			joined = true
			heard = time.Now()
		}
		switch {
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return err
		case time.Since(heard) > silence:
			return errors.New("the server is silent")
		}
	}
	return nil
}
