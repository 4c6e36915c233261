package packet_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/testkit/fieldtest"
)

func schema(tb testing.TB) *packet.Schema {
	tb.Helper()
	fields, err := field.Parse(fieldtest.EveryKind + ",ammo=owner:discrete")
	if err != nil {
		tb.Fatal(err)
	}
	s, err := packet.NewSchema(packet.Declaration{Classes: []field.Class{{Fields: fields}}, Period: time.Second / 60, Timeout: time.Second, Depth: 7})
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func envelopes() map[string]packet.Envelope {
	lanes := packet.AppendSegment(nil, packet.Segment{Stream: packet.ModelStream, Transfer: 3, Offset: 70_000, Data: []byte("model")})
	last := len(lanes)
	lanes = packet.AppendSegment(lanes, packet.Segment{Stream: packet.MessageStream, Data: []byte("hit")})
	packet.EndLanes(lanes, last)
	body := bytes.Repeat([]byte{0xf8}, 12)
	return map[string]packet.Envelope{
		"hello":                   {Hello: true, Lanes: lanes, Body: body},
		"bare":                    {Body: body},
		"lanes":                   {Lanes: lanes, Body: body},
		"no parity":               {Protected: true, Body: body},
		"usual parity":            {Protected: true, Code: 1, Parity: body[:6], Body: body},
		"long parity":             {Protected: true, Code: 7, Parity: bytes.Repeat(body, 90), Body: body},
		"parity and lanes":        {Protected: true, Code: 4, Parity: body[:4], Lanes: lanes, Body: body},
		"a hello that is trusted": {Hello: true, Unchecked: true, Body: body},
	}
}

func TestAnEnvelopeOpensAsWrittenAndRefusesEveryFlippedBit(t *testing.T) {
	for name, want := range envelopes() {
		want.Number, want.ID = 513, 77
		sent := want.Append(nil)
		got := packet.Envelope{ID: want.ID}
		if err := got.Open(sent); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got.Body = slices.Clone(got.Body)
		got.Body[0] = got.Body[0] >> got.Lead() << got.Lead()
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		for bit := range 8 * len(sent) {
			damaged := slices.Clone(sent)
			damaged[bit/8] ^= 1 << (bit % 8)
			if e := (packet.Envelope{ID: want.ID}); e.Open(damaged) == nil {
				t.Errorf("%s: bit %d may be flipped", name, bit)
			}
		}
	}
}

func TestAHeaderReadsAsWritten(t *testing.T) {
	s, ref := schema(t), packet.Stamp{Tick: 1<<32 - 2, Time: -time.Hour, Model: 9}
	after := func(ticks uint32, off time.Duration) packet.Stamp {
		return packet.Stamp{Tick: ref.Tick + ticks, Time: ref.Time + s.Ticks(ticks) + off, Model: ref.Model}
	}
	for name, c := range map[string]struct {
		header packet.Header
		bits   int
	}{
		"on a chain":      {packet.Header{Bases: []packet.BaseRun{{Skipped: 0, Used: 7}}, Stamp: after(1, 0), Delay: -1}, 2},
		"acknowledged":    {packet.Header{Bases: []packet.BaseRun{{Skipped: 4, Used: 7}}, Stamp: after(5, -time.Microsecond), Delay: -1}, 10},
		"an uneven tick":  {packet.Header{Bases: []packet.BaseRun{{Skipped: 0, Used: 7}}, Stamp: after(1, 400*time.Microsecond), Delay: -1}, 14},
		"with everything": {packet.Header{Bases: []packet.BaseRun{{Skipped: 2, Used: 1}, {Skipped: 1, Used: 30}}, Stamp: packet.Stamp{Tick: 7, Time: ref.Time}, Delay: time.Second, OverDelta: 64, HasDigest: true, Digest: 5}, 135},
		"no bases":        {packet.Header{Stamp: ref, Delay: -1}, 149},
	} {
		var w bitio.Writer
		c.header.Write(&w, s, ref)
		bits := w.Len()
		r := bitio.NewReader(w.Finish())
		var got packet.Header
		got.ReadBases(&r, s)
		got.ReadRest(&r, s, ref)
		if diff := cmp.Diff(c.header, got, cmpopts.EquateEmpty()); diff != "" || r.Broken() || bits != c.bits {
			t.Errorf("%s takes %d bits (-want +got):\n%s", name, bits, diff)
		}
	}
}

func TestRunsNeverMisstateASet(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, loss := range []float64{0, 0.02, 0.5, 0.99} {
		var set connection.Recent
		for seq := connection.Seq(1); seq < 3000; seq++ {
			if rng.Float64() < loss {
				continue
			}
			set.Add(seq)
			var ack packet.Ack
			if err := ack.Read(new(packet.Ack).Append(nil, connection.Receipt{Arrived: &set, Oldest: seq - 40})); err != nil {
				t.Fatal(err)
			}
			for _, runs := range []packet.Runs{ack.Runs, packet.UnpackRuns(nil, packet.PackRuns(&set, new([16]byte)))} {
				for back := range 60 {
					if in, known := runs.Has(back); known && in != set.Has(seq-connection.Seq(back)) || !known && back < 20 {
						t.Fatalf("at a loss of %g, %v is wrong or silent on the packet %d before %d", loss, runs, back, seq)
					}
				}
			}
		}
	}
}

func FuzzParsers(f *testing.F) {
	s := schema(f)
	f.Add(s.File)
	for _, e := range envelopes() {
		e.Unchecked = true
		f.Add(e.Append(nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if parsed, err := packet.ParseSchema(data); err == nil && parsed.Stride < 1 {
			t.Errorf("a schema has no numbers: %+v", parsed)
		}
		if _, message, size := packet.CutMessage(data); size > len(data) || len(message) > size {
			t.Errorf("a message of %d bytes takes %d", len(message), size)
		}
		var ack packet.Ack
		if ack.Read(data) == nil && len(ack.Shipped) > packet.MaxShipped {
			t.Errorf("an ack names %d models", len(ack.Shipped))
		}
		e := packet.Envelope{Unchecked: true}
		if e.Open(data) != nil {
			return
		}
		size := len(e.Parity) + len(e.Body)
		for segment := range e.Segments() {
			size += len(segment.Data)
		}
		if len(e.Body) == 0 || size > len(data) {
			t.Errorf("%d bytes opened as %+v", len(data), e)
		}
	})
}
