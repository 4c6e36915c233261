package main

import (
	"context"
	"errors"
	"net"
	"regexp"
	"testing"

	"github.com/mlreckon/mlreckon/predictor"
)

// A firstLine keeps the first thing that is written to it, and then ends the game.
type firstLine struct {
	text string
	stop func()
}

func (f *firstLine) Write(p []byte) (int, error) {
	if f.text == "" {
		f.text = string(p)
	}
	f.stop()
	return len(p), nil
}

// The test waits for a hit, so a slow machine only takes longer.
func TestAClientPrintsAHitOverRealSockets(t *testing.T) {
	t.Parallel()
	listener, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	conn, err := net.DialUDP("udp", nil, listener.LocalAddr().(*net.UDPAddr))
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- serve(ctx, listener, 8, predictor.DefaultMTU) }()
	out := firstLine{stop: stop}
	err = join(ctx, conn, "Ada", &out)
	stop()
	if err := errors.Join(err, <-served, conn.Close(), listener.Close()); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`^"(Ada|bot \d)" hit "(Ada|bot \d)"\n$`).MatchString(out.text) {
		t.Errorf("the client printed %q", out.text)
	}
}
