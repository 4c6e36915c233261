package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

func TestTrainingsFlagsHoldForItsOwnFilesAndYieldToANewOne(t *testing.T) {
	var text strings.Builder
	text.WriteString("time,id,x,y,z,facing,match\n")
	for i := range 200 {
		pos := trace.Toward(float64(i) / 10).Scale(9)
		fmt.Fprintf(&text, "%g,a,%g,%g,5,,%d\n", float64(i)/10, pos.X, pos.Y, i/100)
	}
	path := filepath.Join(t.TempDir(), "matches.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	heldOut, _, err := ingest.ReadFile(t.Context(), path, ingest.Options{Up: "y", Where: "match=1"})
	if err != nil {
		t.Fatal(err)
	}
	training := &predictor.Training{Layout: []byte(`{"up":"y"}`), Files: []predictor.TrainingFile{
		{Name: path + "#match=0"}, {Name: path + "#match=1", Fingerprint: heldOut.Fingerprint(), HeldOut: []trace.Window{trace.Whole()}},
	}}
	for _, c := range []struct {
		paths  []string
		worlds int
		zIsUp  bool
	}{{nil, 1, false}, {[]string{path}, 2, true}} {
		selection, err := app.Choose(t.Context(), nil, training, app.Input{Paths: c.paths}, trace.Window{})
		if err != nil {
			t.Fatal(err)
		}
		tr, err := selection.Sources()[0].Load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if pos := tr.Tracks[0].Samples[0].Pos; len(selection.Sources()) != c.worlds || (pos.Z == 5) != c.zIsUp {
			t.Errorf("%q gives %d worlds, and starts at %v", c.paths, len(selection.Sources()), pos)
		}
	}
}
