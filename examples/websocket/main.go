// Websocket is a game server that sends snapshots to browsers, and serves the folder with the game's page:
//
//	go run ./examples/websocket [-port 8080] FOLDER
//
// clients/typescript/README.md has the page. The server has no accounts, so it listens on loopback only.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"net"
	"net/http"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

const tick = 50 * time.Millisecond

func main() {
	port := flag.Int("port", 8080, "the `port` to listen on; 0 for any free one")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: websocket [-port PORT] FOLDER")
	}
	log.Fatal(run(*port, flag.Arg(0)))
}

func run(port int, folder string) error {
	s, err := newServer(func(seen []wire.Entity) {
		log.Printf("a shot, by a client that was drawing %d avatars", len(seen)) // a game tests them for a hit
	})
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	go func() {
		start := time.Now()
		for range time.Tick(tick) {
			now := time.Since(start)
			s.tick(now, runners(now))
		}
	}()

	// Naming the hosts keeps out a web page that points its own name at this address.
	for _, host := range []string{"127.0.0.1", "localhost"} {
		http.Handle(host+"/", http.FileServer(http.Dir(folder)))
		http.Handle(host+"/play", s)
	}
	fmt.Printf("serving synthetic runners at http://%s/\n", listener.Addr())
	return http.Serve(listener, nil)
}

// runners stands in for a game: avatars lap round tracks, within 25 units of the origin.
func runners(now time.Duration) []predictor.Observation {
	avatars := make([]predictor.Observation, 12)
	for i := range avatars {
		radius := 2 * float64(i+1)
		angle := float64(i) + 6*now.Seconds()/radius
		pos := predictor.Vec{X: radius * math.Cos(angle), Y: radius * math.Sin(angle)}
		avatars[i] = predictor.Observation{ID: uint64(i), Pos: pos, Facing: angle + math.Pi/2}
	}
	return avatars
}
