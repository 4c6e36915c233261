package train

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

func TestThePartsShareNothingAndTheRecordIsTrue(t *testing.T) {
	for _, tt := range []struct {
		files, ticks int
		holdout      float64
		byFile       bool
	}{
		{1, 30000, 0.15, false}, {3, 500, 0.3, false}, {3, 500, 0, false}, {12, 200, 0.15, true}, {12, 200, 0, true},
	} {
		var traces []*trace.Trace
		for seed := range tt.files {
			traces = append(traces, play.Random(uint64(seed), 8, tt.ticks))
		}
		// The copy of a file is read once.
		p, err := load(t.Context(), sourcesOf(append(traces, traces[0])), &Options{Holdout: tt.holdout})
		if err != nil {
			t.Fatal(err)
		}
		total, held := samplesIn(traces), samplesIn(p.held)
		if got := samplesIn(p.fit) + samplesIn(p.choose) + held; got != total || p.byFile != tt.byFile || len(p.choose) == 0 {
			t.Errorf("%+v: the parts have %d of %d samples, by file %t", tt, got, total, p.byFile)
		}
		if share := float64(held) / float64(total); share < tt.holdout-0.03 || share > 1.3*tt.holdout {
			t.Errorf("%+v: %.3f is held out", tt, share)
		}
		record, recorded := predictor.Training{Files: p.files}, 0
		for i, file := range p.files {
			for _, w := range file.HeldOut {
				recorded += traces[i].Cut(w).Samples()
				if record.Saw(file.Fingerprint, w) {
					t.Errorf("%+v: %v is both used and held out", tt, w)
				}
			}
		}
		if recorded != held {
			t.Errorf("%+v: %d samples are held out, and the record says %d", tt, held, recorded)
		}
	}
}

func TestASampleIsBoundedAndIgnoresOrder(t *testing.T) {
	const limit = 5000
	var pieces []Piece
	for seed := range uint64(30) {
		pieces = append(pieces, Pieces(play.Random(seed, 5, 200), trace.Whole(), 1)...)
	}
	kept := func() (priorities []uint64) {
		sample, samples := Sample{Limit: limit}, 0
		sample.Add(pieces...)
		for _, p := range sample.Pieces() {
			priorities, samples = append(priorities, p.Priority), samples+p.Trace.Samples()
		}
		if samples < limit || samples > limit+1000 {
			t.Errorf("the sample has %d samples", samples)
		}
		return priorities
	}
	first := kept()
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	if second := kept(); !slices.Equal(first, second) {
		t.Errorf("one order kept %v, and another %v", first, second)
	}
}

func TestTheHeldOutPiecesOfAFileAreOneWorldAgain(t *testing.T) {
	tr := play.Random(1, 8, 60000)
	p, err := load(t.Context(), sourcesOf([]*trace.Trace{tr}), &Options{Holdout: 0.5})
	if err != nil {
		t.Fatal(err)
	}
	want := tr.Cut(p.files[0].HeldOut[0])
	same := func(a, b trace.Track) bool { return a.ID == b.ID && slices.Equal(a.Samples, b.Samples) }
	if want.Samples() < 2*pieceSamples || len(p.held) != 1 || !slices.EqualFunc(p.held[0].Tracks, want.Tracks, same) {
		t.Errorf("%d samples are held out, in %d worlds that are not the end of the trace", want.Samples(), len(p.held))
	}
}
