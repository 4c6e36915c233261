// Transcript turns the file of "mlreckon sim --packets" into the lines of
// predictor/wire/testdata/snapshots.txt, which a port's tests can replay.
//
//	go run ./clients/internal/transcript PACKETS [CLIENT-MODEL] >FILE
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/mlreckon/mlreckon/internal/testkit/transcript"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// lookEvery is the packets between two looks, whose lines are much longer than rows.
const lookEvery = 16

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(args []string, stdout io.Writer) error {
	if len(args) != 1 && len(args) != 2 {
		return errors.New("usage: transcript PACKETS [CLIENT-MODEL]")
	}
	packets, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	out := bufio.NewWriter(stdout)
	w := transcript.NewWriter(out)
	w.Connect(wire.ReceiverOptions{})
	for _, path := range args[1:] {
		model, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := w.AddModel(model); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	number := 0
	for line := range strings.Lines(string(packets)) {
		number++
		now, packet, err := transcript.ParseTimed(line)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", args[0], number, err)
		}
		w.Apply(now, packet)
		if number%lookEvery == 0 {
			w.Ack(now)
			w.Look(now)
		}
	}
	return out.Flush()
}
