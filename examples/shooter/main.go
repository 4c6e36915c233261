// Shooter is a small game over UDP. Bots fire rockets, and a client fires a rifle.
// All of the play is synthetic. Run each in a terminal of its own:
//
//	go run ./examples/shooter server [-addr 127.0.0.1:7777] [-bots 8] [-budget 1100]
//	go run ./examples/shooter client [-addr 127.0.0.1:7777] [-name guest]
//
// Read rules.go for what both ends share, then server.go and client.go.
// There is no handshake and no encryption, so they are not for an open network as they stand.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"

	"github.com/mlreckon/mlreckon/predictor"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) == 0 || args[0] != "server" && args[0] != "client" {
		return errors.New("usage: shooter server|client [-addr HOST:PORT] [-bots N] [-budget BYTES] [-name NAME]")
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	address := flags.String("addr", "127.0.0.1:7777", "the server's address")
	bots := flags.Int("bots", 8, "the server's bots")
	budget := flags.Int("budget", predictor.DefaultMTU, "the `bytes` that the server may send a client on each tick")
	name := flags.String("name", "guest", "the client's name")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	addr, err := net.ResolveUDPAddr("udp", *address)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	if args[0] == "client" {
		conn, err := net.DialUDP("udp", nil, addr)
		if err != nil {
			return err
		}
		return errors.Join(join(ctx, conn, *name, os.Stdout), conn.Close())
	}
	conn, err := net.ListenUDP("udp", addr)
	if err != nil {
		return err
	}
	fmt.Println("serving synthetic play on", conn.LocalAddr())
	return errors.Join(serve(ctx, conn, *bots, *budget), conn.Close())
}
