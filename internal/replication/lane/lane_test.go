package lane_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/internal/replication/lane"
)

// The stream is long enough for its offsets to wrap.
func TestAStreamArrivesOnceAndInOrder(t *testing.T) {
	type segment struct {
		span lane.Span
		data []byte
	}
	source := rand.NewChaCha8([32]byte{})
	rng, want := rand.New(source), make([]byte, 5<<lane.OffsetBits/4)
	_, _ = source.Read(want) // it never fails

	var s lane.Sender
	var r lane.Receiver
	var got []byte
	s.Write(want)
	for s.Backlog() > 0 {
		var flying []segment
		for s.Waiting() {
			span, data := s.Next(1 + rng.IntN(20_000))
			flying = append(flying, segment{span, slices.Clone(data)})
		}
		rng.Shuffle(len(flying), func(i, j int) { flying[i], flying[j] = flying[j], flying[i] })
		for _, f := range flying {
			arrives, acked := rng.IntN(4) > 0, rng.IntN(4) > 0
			if arrives && !r.Add(uint32(f.span.From%(1<<lane.OffsetBits)), f.data) {
				t.Fatalf("%v was refused", f.span)
			}
			if arrives && acked {
				s.Arrived(f.span)
			} else {
				s.Lost(f.span)
			}
		}
		got = append(got, r.Ready()...)
		r.Consume(len(r.Ready()))
	}
	if !bytes.Equal(got, want) {
		t.Errorf("got %d bytes that differ from the %d sent", len(got), len(want))
	}
}

func TestBytesPastTheWindowAreRefused(t *testing.T) {
	var r lane.Receiver
	if !r.Add(lane.Window-1, []byte{1}) || r.Add(lane.Window, []byte{1}) || len(r.Ready()) > 0 {
		t.Error("the window does not end where it should")
	}
}
