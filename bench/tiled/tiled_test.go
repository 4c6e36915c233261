package tiled

import (
	"os"
	"os/exec"
	"testing"

	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/trace"
)

func TestGoAndCDoTheSameWork(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil && os.Getenv("CI") == "" {
		t.Skip("no C compiler:", err)
	}
	stage, err := NewStage(t.Context(), []trace.Source{trace.Loaded(play.Random(1, 4, 600))}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	driver, err := stage.BuildDriver(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for c, seen := range map[Case][2]float64{
		{One, 200, "path"}:      {199.9, 200.1},
		{Near, 500, "dr"}:       {35, 60},
		{Crowd, 100, "path"}:    {98.9, 99.1},
		{Crowd, 150, "delta"}:   {127.9, 128.1},
		{Crowd, 150, "entropy"}: {127.9, 128.1},
	} {
		fromGo, err := stage.Run(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		fromC, err := driver.Run(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		if fromGo.Updates == 0 || fromGo.Updates != fromC.Updates || len(fromGo.Ticks) != len(fromC.Ticks) {
			t.Errorf("%+v: Go wrote %d updates in %d ticks, and C %d in %d", c, fromGo.Updates, len(fromGo.Ticks), fromC.Updates, len(fromC.Ticks))
		}
		if fromGo.Seen < seen[0] || fromGo.Seen > seen[1] {
			t.Errorf("%+v: a receiver sees %g avatars, want within %v", c, fromGo.Seen, seen)
		}
	}
}
