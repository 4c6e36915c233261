package wire_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

var rewrite = flag.Bool("update", false, "rewrite testdata/golden.txt, which needs a new format version")

// The golden connection's sender clock starts just before the header's time wraps.
const goldenStart = 3<<29 - 150_000

type goldenPacket struct {
	what    string
	arrives time.Duration // on the receiver's clock
	bytes   []byte
}

// goldenFormats returns a format that sends terms, and one that sends shapes.
func goldenFormats() []update.Format {
	terms := update.Format{PosStep: 0.03125, VelStep: 0.125, FacingBits: 8, Tick: 100_000, Timeout: 15_000, Carry: 128}
	shapes := terms
	terms.TermSteps = [update.NumTerms]float32{0.25, 0.25, 0.25, 0.25, 0.25, 0.25}
	shapes.Carry, shapes.Planar, shapes.FacingBits = 115, true, 0
	shapes.Shapes = update.ShapeTable{Beat: 0.1, Count: 2, Paces: [update.MaxShapes]update.Paces{{{64, 0}, {60, 0}, {30, 0}}, goldenTurn}}
	return []update.Format{terms, shapes}
}

var goldenTurn = update.Paces{{63, -9}, {60, -20}, {50, -41}, {31, -57}, {-3, -70}, {-20, -20}}

// goldenPackets returns one connection's packets, in order of arrival. Between
// them they have every kind of record.
func goldenPackets(f update.Format) []goldenPacket {
	at := func(tick int64, pos wire.Vec, facing float64, m update.Motion) *update.Update {
		u := f.Quantise(&update.Trajectory{Time: connection.Microseconds(goldenStart + 100_000*tick), Pos: pos, Facing: facing, Motion: m})
		return &u
	}
	delta := func(base, u *update.Update) *update.Delta {
		d := f.Delta(base, u)
		return &d
	}
	line := at(0, wire.Vec{X: 10, Y: -20, Z: 1}, 3, update.Motion{Vel: wire.Vec{X: 3, Y: 4}})
	still := at(-1, wire.Vec{X: -1e6, Y: 1e6}, -1, update.Motion{})
	curve := at(2, wire.Vec{X: 11, Y: -19, Z: 1.5}, -3, update.Motion{Vel: wire.Vec{X: 5, Y: 1, Z: 2}, Turn: 1.3, Thrust: -2, Accel: wire.Vec{X: 0.5, Z: -1}, Shape: update.Shape{Paces: goldenTurn}})
	twist := at(3, wire.Vec{X: 11.2, Y: -18, Z: 1.5}, 0, update.Motion{Vel: wire.Vec{X: -2, Y: 3}, Turn: -2, Twist: 1, Accel: wire.Vec{X: 1, Y: -1, Z: -9}})
	teleported := at(4, wire.Vec{X: 500, Y: 500}, 2, update.Motion{})
	teleported.Teleports = 1
	last := at(6, wire.Vec{X: 10, Y: -17}, 1, update.Motion{Vel: wire.Vec{X: 1}})

	e := update.NewEncoder(&f)
	packet := func(seq uint16, tick, delay int64, records func()) []byte {
		e.Begin(nil, wire.MinPacket, &connection.Header{
			Number: seq, Time: connection.Microseconds(goldenStart + 100_000*tick), Hello: seq == 65534, Delay: connection.Microseconds(delay),
		}, 2)
		records()
		buf, _ := e.End()
		return buf
	}
	hello := packet(65534, 0, -1, func() { e.Full(0, 7, delta(nil, line)); e.Full(1, math.MaxUint64, delta(nil, still)) })
	short := packet(65535, 2, 40_000, func() { e.Relative(0, 0, delta(line, curve)) })
	long := packet(0, 3, -1, func() { e.Relative(0, 2, delta(line, twist)) })
	teleport := packet(1, 5, -1, func() { e.Relative(1, 0, delta(still, teleported)) })
	removal := packet(2, 6, -1, func() { e.Removal(1); e.Relative(0, 0, delta(twist, last)) })
	const ms = time.Millisecond
	return []goldenPacket{
		{"the format, and two full records, one of them 0.1 s old", 1040 * ms, hello},
		{"a short record with a curve, and the delay; the time has wrapped", 1240 * ms, short},
		{"a teleport; the sequence number has wrapped, and one is skipped", 1545 * ms, teleport},
		{"the skipped packet, late: a long record against a named baseline", 1560 * ms, long},
		{"the same again", 1570 * ms, long},
		{"a removal, and a short record against the late packet", 1640 * ms, removal},
	}
}

// TestGolden pins the bytes, and the positions to the last bit. The Makefile
// runs it again in a build that fuses multiplications with additions.
func TestGolden(t *testing.T) {
	var got strings.Builder
	for _, format := range goldenFormats() {
		fmt.Fprintln(&got, "connect")
		r := wire.NewReceiver(wire.ReceiverOptions{})
		for _, p := range goldenPackets(format) {
			if err := r.Apply(p.arrives, p.bytes); err != nil {
				t.Fatalf("%s: %v", p.what, err)
			}
			fmt.Fprintf(&got, "# %s\napply %d %x\n", p.what, p.arrives.Microseconds(), p.bytes)
			fmt.Fprintf(&got, "ack %d %x\n", p.arrives.Microseconds()+3000, r.AppendAck(nil, p.arrives+3*time.Millisecond))
			for _, later := range []time.Duration{0, 777 * time.Millisecond, 3 * time.Second, 15*time.Second - 150*time.Millisecond} {
				fmt.Fprintln(&got, "look", (p.arrives + later).Microseconds(), r.SenderTime(p.arrives+later).Microseconds())
				for id, pose := range r.All(p.arrives + later) {
					fmt.Fprintln(&got, "at", id, pose.Pos.X, pose.Pos.Y, pose.Pos.Z, pose.Facing)
				}
			}
		}
	}
	const path = "testdata/golden.txt"
	if *rewrite {
		if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("the format changed (-want +got):\n%s", diff)
	}
}
