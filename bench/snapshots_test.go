package main

import (
	"errors"
	"testing"

	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/trace"
)

func TestEntropyIsSmallerThanItsPeers(t *testing.T) {
	t.Setenv("COLYSEUS_DIR", t.TempDir()+"/absent")
	s := &setup{}
	for seed := range uint64(4) {
		s.sources = append(s.sources, trace.Loaded(play.Random(seed, 30, 400)))
	}
	results, err := compareSnapshots(t.Context(), s)
	if _, missing := errors.AsType[missingPeerError](err); !missing || len(results) != 8 {
		t.Fatalf("got %d results and the error %v", len(results), err)
	}
	for i := 0; i < len(results); i += 2 {
		if r := results[i]; !(r.ours.Bits > 0 && r.ours.Bits < r.theirs.Bits) {
			t.Errorf("entropy takes %g bits, and %s %g", r.ours.Bits, r.peer, r.theirs.Bits)
		}
	}
	if delta, fitted := results[0].theirs.Bits, results[2].theirs.Bits; fitted >= delta {
		t.Errorf("delta takes %g bits, and %g with fitted code lengths", delta, fitted)
	}
}

func TestHuffmanLengths(t *testing.T) {
	got := huffmanLengths([missLengths]int{8, 1, 4, 2})
	if want := [...]int{1, 4, 2, 3}; [4]int(got[:4]) != want {
		t.Errorf("got %v, want them to start %v", got, want)
	}
}
