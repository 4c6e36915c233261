// Udp is a game server and client that replicate avatars over UDP.
// Run each in a terminal of its own:
//
//	go run ./examples/udp server [-addr 127.0.0.1:7777] [-model FILE]
//	go run ./examples/udp client [-addr 127.0.0.1:7777]
//
// server.go and client.go are the parts to copy. They have no handshake and no
// encryption, so they are not for an open network as they stand.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"iter"
	"log"
	"math"
	"net"
	"os"
	"os/signal"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) == 0 || args[0] != "server" && args[0] != "client" {
		return errors.New("usage: udp server|client [-addr HOST:PORT] [-model FILE]")
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	addr := flags.String("addr", "127.0.0.1:7777", "the server's address")
	model := flags.String("model", "", "the server's model `file` (default: dead reckoning)")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if args[0] == "server" {
		return runServer(ctx, *addr, *model)
	}
	return runClient(ctx, *addr)
}

func runServer(ctx context.Context, addr, modelFile string) error {
	cfg := predictor.Config{Threshold: 0.5, Tick: 50 * time.Millisecond}
	if modelFile != "" {
		model, err := predictor.Load(modelFile)
		if err != nil {
			return err
		}
		cfg = model.Config()
	}
	conn, err := new(net.ListenConfig).ListenPacket(ctx, "udp", addr)
	if err != nil {
		return err
	}
	log.Println("serving synthetic runners on", conn.LocalAddr())
	return errors.Join(serve(ctx, conn, cfg, runners), conn.Close())
}

// runners stands in for a game: three avatars lap round tracks.
func runners(now time.Duration) []predictor.Observation {
	avatars := make([]predictor.Observation, 3)
	for i := range avatars {
		const speed = 5
		radius := 5 * float64(i+1)
		angle := speed * now.Seconds() / radius
		avatars[i] = predictor.Observation{
			ID:     uint64(i),
			Pos:    predictor.Vec{X: radius * math.Cos(angle), Y: radius * math.Sin(angle)},
			Facing: angle + math.Pi/2,
		}
	}
	return avatars
}

func runClient(ctx context.Context, addr string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "udp", addr)
	if err != nil {
		return err
	}
	frames := 0
	draw := func(avatars iter.Seq2[uint64, wire.Pose]) {
		if frames++; frames%30 == 0 {
			for id, pose := range avatars {
				fmt.Printf("%d: (%5.1f, %5.1f)  ", id, pose.Pos.X, pose.Pos.Y)
			}
			fmt.Println()
		}
	}
	return errors.Join(play(ctx, conn, draw), conn.Close())
}
