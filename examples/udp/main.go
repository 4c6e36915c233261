// Udp is a game server and client that replicate avatars over UDP.
// Run each in a terminal of its own:
//
//	go run ./examples/udp server [-addr 127.0.0.1:7777] [-model FILE | -threshold DISTANCE] [-unity]
//	go run ./examples/udp client [-addr 127.0.0.1:7777]
//
// The server sends snapshots, unless it is given a threshold or a model for
// threshold updates. The client reads either.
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
		return errors.New("usage: udp server|client [-addr HOST:PORT] [-model FILE | -threshold DISTANCE] [-unity]")
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	addr := flags.String("addr", "127.0.0.1:7777", "the server's address")
	model := flags.String("model", "", "the server's model `file` (default: snapshots that learn one)")
	threshold := flags.Float64("threshold", 0, "send dead reckoning's updates, when a replica strays by this `distance`")
	unity := flags.Bool("unity", false, "play in Unity's axes, for the C# package's sample")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if args[0] == "client" {
		return runClient(ctx, *addr)
	}
	cfg, err := configure(*model, *threshold)
	if err != nil {
		return err
	}
	if *unity {
		cfg.Axes = predictor.Unity
		return runServer(ctx, *addr, cfg, unityRunners)
	}
	return runServer(ctx, *addr, cfg, runners)
}

func configure(modelFile string, threshold float64) (predictor.Config, error) {
	cfg := predictor.Config{Tick: 50 * time.Millisecond, Threshold: threshold}
	switch {
	case modelFile != "" && threshold != 0:
		return cfg, errors.New("give -model or -threshold, not both")
	case modelFile != "":
		model, err := predictor.Load(modelFile)
		if err != nil {
			return cfg, err
		}
		return model.Config(), nil
	case threshold == 0:
		cfg.Classes = []predictor.Class{{Fields: []predictor.Field{
			{Name: "pos", Kind: predictor.Vector, Step: 0.01},
			{Name: "facing", Kind: predictor.Angle, Step: 1},
		}}}
	}
	return cfg, nil
}

func runServer(ctx context.Context, addr string, cfg predictor.Config, inPlay game) error {
	conn, err := new(net.ListenConfig).ListenPacket(ctx, "udp", addr)
	if err != nil {
		return err
	}
	log.Println("serving synthetic runners on", conn.LocalAddr())
	return errors.Join(serve(ctx, conn, cfg, inPlay), conn.Close())
}

func runClient(ctx context.Context, addr string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "udp", addr)
	if err != nil {
		return err
	}
	frames := 0
	draw := func(avatars iter.Seq2[uint64, wire.Pose]) {
		frames++
		if frames%30 == 0 {
			for id, pose := range avatars {
				fmt.Printf("%d: (%5.1f, %5.1f)  ", id, pose.Pos.X, pose.Pos.Y)
			}
			fmt.Println()
		}
	}
	return errors.Join(play(ctx, conn, draw), conn.Close())
}
