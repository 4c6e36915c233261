package data_test

import (
	"bytes"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

func TestWrittenCityReadsBack(t *testing.T) {
	var traceFile, npcFile bytes.Buffer
	if err := data.WriteCity(&traceFile, &npcFile, data.CitySeed); err != nil {
		t.Fatal(err)
	}

	got, _, err := ingest.Read(t.Context(), &traceFile, "city.txt", ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := loadDemo(t)
	if len(got.Tracks) != len(want.Tracks) || got.Fingerprint() != want.Fingerprint() {
		t.Fatalf("%d tracks came back as %d other ones", len(want.Tracks), len(got.Tracks))
	}
	for k, track := range want.Tracks {
		for i, s := range track.Samples {
			back := got.Tracks[k].Samples[i]
			if got.Tracks[k].ID != track.ID || back.Pos != s.Pos || !(math.Abs(trace.Wrap(back.Facing-s.Facing)) < 1e-12) {
				t.Fatalf("avatar %s's %v came back as avatar %s's %v", track.ID, s, got.Tracks[k].ID, back)
			}
		}
	}

	bounds, err := data.MapNamed("ironforge")
	if err != nil {
		t.Fatal(err)
	}
	npcs, err := ingest.ReadNPCs(&npcFile, "npcs.csv", &bounds)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(data.CityNPCs(), npcs); diff != "" {
		t.Error(diff)
	}
}

func TestWriteCityReportsAFailedWrite(t *testing.T) {
	closed, err := os.Create(filepath.Join(t.TempDir(), "closed"))
	if err != nil {
		t.Fatal(err)
	}
	if err := closed.Close(); err != nil {
		t.Fatal(err)
	}
	if data.WriteCity(closed, io.Discard, 1) == nil || data.WriteCity(io.Discard, closed, 1) == nil {
		t.Error("a write to a closed file went unreported")
	}
}
