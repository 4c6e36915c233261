// Package transcript writes down what the snapshot receiver makes of some
// packets, so that its ports can be held to the same. docs/snapshot-format.md
// describes the lines.
package transcript

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A Writer plays inputs to a receiver, and writes each with its outcome.
// It leaves write errors for its output to report, as a bufio.Writer does.
type Writer struct {
	out      io.Writer
	receiver *wire.Receiver
	twin     *snapshot.Receiver // of the same packets, for their whole numbers
}

// NewWriter returns a writer, whose first input must be [Writer.Connect].
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Connect starts a new receiver.
func (w *Writer) Connect() {
	w.receiver, w.twin = wire.NewReceiver(wire.ReceiverOptions{}), snapshot.NewReceiver(new(connection.Inbound), 0)
	fmt.Fprintln(w.out, "connect")
}

// AddModel gives the receiver a model's client file.
func (w *Writer) AddModel(file []byte) error {
	if _, err := w.receiver.AddModel(file); err != nil {
		return err
	}
	fmt.Fprintf(w.out, "model %x\n", file)
	return w.twin.AddModel(file)
}

// Apply writes a packet, and either its rows or that it was refused.
func (w *Writer) Apply(now time.Duration, packet []byte) {
	if errors.Join(w.receiver.Apply(now, packet), w.twin.Apply(now, packet)) != nil {
		fmt.Fprintf(w.out, "refuse %d %x\n", now.Microseconds(), packet)
		return
	}
	fmt.Fprintf(w.out, "apply %d %x\n", now.Microseconds(), packet)
	_, rows := w.twin.Decoded()
	for _, row := range rows {
		fmt.Fprintln(w.out, "row", row.ID, row.Class, strings.Trim(fmt.Sprint(row.Numbers), "[]"))
	}
}

// Ack writes the receiver's ack.
func (w *Writer) Ack(now time.Duration) {
	fmt.Fprintf(w.out, "ack %d %x\n", now.Microseconds(), w.receiver.AppendAck(nil, now))
}

// Look writes the receiver's view, and all that it shows.
func (w *Writer) Look(now time.Duration) {
	view := w.receiver.View(now)
	bytes, _ := view.AppendBinary(nil)
	fmt.Fprintf(w.out, "look %d %x\n", now.Microseconds(), bytes)
	var e wire.Entity
	for id := range w.receiver.Entities(view, &e) {
		q := e.Rotation
		values := append([]float64{e.Pos.X, e.Pos.Y, e.Pos.Z, e.Vel.X, e.Vel.Y, e.Vel.Z, e.Facing, q.X, q.Y, q.Z, q.W}, e.Values...)
		fmt.Fprintln(w.out, "at", id, e.Class, strings.Trim(fmt.Sprint(values), "[]"))
	}
}

// Replay plays the input on one line of a transcript, and ignores a line of outcomes.
func (w *Writer) Replay(line string) error {
	verb, rest, _ := strings.Cut(line, " ")
	switch verb {
	case "#":
		fmt.Fprintln(w.out, line)
	case "connect":
		w.Connect()
	case "apply", "refuse", "ack", "look":
		now, bytes, err := ParseTimed(rest)
		switch {
		case err != nil:
			return err
		case verb == "ack":
			w.Ack(now)
		case verb == "look":
			w.Look(now)
		default:
			w.Apply(now, bytes)
		}
	}
	return nil
}

// ParseTimed reads a time in microseconds and then any bytes in hexadecimal, as "sim --packets" writes them.
func ParseTimed(text string) (time.Duration, []byte, error) {
	first, digits, _ := strings.Cut(strings.TrimSpace(text), " ")
	micros, err := strconv.ParseInt(first, 10, 64)
	if err != nil {
		return 0, nil, fmt.Errorf("%.20q is not a time in microseconds", first)
	}
	bytes, err := hex.DecodeString(digits)
	return connection.Microseconds(micros), bytes, err
}
