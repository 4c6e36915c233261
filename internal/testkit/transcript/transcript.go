// Package transcript writes down what the snapshot receiver makes of some
// packets, so that its ports can be held to the same.
//
// Times are microseconds on the receiver's clock, or on the sender's in an outcome.
// Each input is followed by its outcomes:
//
//	connect FIXED MAX             a new receiver, with these view delays
//	model HEX                     it is given a model
//	apply|refuse TIME HEX         a packet arrives, and is taken or gives an error
//	  body TIME                   a body that could now be decoded
//	  row ID CLASS NUMBER...      its entities, by rising id
//	ack TIME HEX                  the ack that is owed
//	look TIME VIEW                the view at a time
//	  stats TRIP DELAY BACKLOG STALLED STALLS
//	  appeared|went TIME ID CLASS
//	  message TIME HEX
//	  at ID CLASS VALUE...        position, velocity, facing, rotation and the other values
//	newest ID
//	  state TIME ID CLASS VALUE...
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
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/receiver"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A Writer plays inputs to a receiver, and writes each with its outcome.
// It leaves write errors for its output to report, as a bufio.Writer does.
type Writer struct {
	out      io.Writer
	receiver *wire.Receiver
	twin     *receiver.Receiver // of the same packets, for their whole numbers
}

// NewWriter returns a writer, whose first input must be [Writer.Connect].
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Connect starts a new receiver.
func (w *Writer) Connect(o wire.ReceiverOptions) {
	w.receiver = wire.NewReceiver(o)
	w.twin = receiver.New(receiver.Options{ViewDelay: o.ViewDelay, MaxViewDelay: o.MaxViewDelay, Decoded: w.writeRows})
	fmt.Fprintln(w.out, "connect", o.ViewDelay.Microseconds(), o.MaxViewDelay.Microseconds())
}

func (w *Writer) writeRows(at time.Duration, rows []receiver.Row) {
	fmt.Fprintln(w.out, "body", at.Microseconds())
	for _, row := range rows {
		fmt.Fprintln(w.out, "row", row.ID, row.Class, strings.Trim(fmt.Sprint(row.Numbers), "[]"))
	}
}

// AddModel gives the receiver a model's client file.
func (w *Writer) AddModel(file []byte) error {
	if _, err := w.receiver.AddModel(file); err != nil {
		return err
	}
	fmt.Fprintf(w.out, "model %x\n", file)
	_, err := w.twin.AddModel(file)
	return err
}

// Apply writes a packet, whether it was refused, and the rows of each body that it let the receiver decode.
func (w *Writer) Apply(now time.Duration, packet []byte) {
	verb := "apply"
	if w.receiver.Apply(now, packet) != nil {
		verb = "refuse"
	}
	fmt.Fprintf(w.out, "%s %d %x\n", verb, now.Microseconds(), packet)
	_ = w.twin.Apply(now, packet) // the receiver has said
}

// Ack writes the receiver's ack.
func (w *Writer) Ack(now time.Duration) {
	fmt.Fprintf(w.out, "ack %d %x\n", now.Microseconds(), w.receiver.AppendAck(nil, now))
}

// Look writes the receiver's view, its figures, its events and all that it shows.
func (w *Writer) Look(now time.Duration) {
	view := w.receiver.View(now)
	bytes, _ := view.AppendBinary(nil)
	fmt.Fprintf(w.out, "look %d %x\n", now.Microseconds(), bytes)
	stats := w.receiver.Stats(now)
	fmt.Fprintln(w.out, "stats", stats.RoundTrip.Microseconds(), stats.ViewDelay.Microseconds(), stats.Backlog, stats.Stalled, stats.Stalls)
	for event := range w.receiver.Events(view) {
		switch event.Kind {
		case wire.Appeared:
			fmt.Fprintln(w.out, "appeared", event.Time.Microseconds(), event.ID, event.Class)
		case wire.Went:
			fmt.Fprintln(w.out, "went", event.Time.Microseconds(), event.ID, event.Class)
		case wire.Message:
			fmt.Fprintf(w.out, "message %d %x\n", event.Time.Microseconds(), event.Data)
		}
	}
	var e wire.Entity
	for range w.receiver.Entities(view, &e) {
		fmt.Fprintln(w.out, "at", describe(&e))
	}
}

// Newest writes an entity's newest state, if it has one.
func (w *Writer) Newest(id uint64) {
	fmt.Fprintln(w.out, "newest", id)
	var e wire.Entity
	if at, ok := w.receiver.Newest(id, &e); ok {
		fmt.Fprintln(w.out, "state", at.Microseconds(), describe(&e))
	}
}

func describe(e *wire.Entity) string {
	q := e.Rotation
	values := append([]float64{e.Pos.X, e.Pos.Y, e.Pos.Z, e.Vel.X, e.Vel.Y, e.Vel.Z, e.Facing, q.X, q.Y, q.Z, q.W}, e.Values...)
	return fmt.Sprint(e.ID, " ", e.Class, " ", strings.Trim(fmt.Sprint(values), "[]"))
}

// Replay plays the input on one line of a transcript, and ignores a line of outcomes.
func (w *Writer) Replay(line string) error {
	verb, rest, _ := strings.Cut(line, " ")
	switch verb {
	case "#":
		fmt.Fprintln(w.out, line)
	case "connect":
		var fixed, longest int64
		_, err := fmt.Sscan(rest, &fixed, &longest)
		w.Connect(wire.ReceiverOptions{ViewDelay: connection.Microseconds(fixed), MaxViewDelay: connection.Microseconds(longest)})
		return err
	case "model":
		file, err := hex.DecodeString(rest)
		return errors.Join(err, w.AddModel(file))
	case "newest":
		id, err := strconv.ParseUint(rest, 10, 64)
		w.Newest(id)
		return err
	case "apply", "refuse", "ack", "look":
		return w.replayTimed(verb, rest)
	}
	return nil
}

func (w *Writer) replayTimed(verb, rest string) error {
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
