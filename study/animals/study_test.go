package animals_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/study/animals"
)

// run returns a study's rows under keys such as "mpc-half".
func run(t *testing.T, cfg animals.Config) map[string]animals.Row {
	t.Helper()
	result, err := animals.Run(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]animals.Row{}
	for _, row := range result.Rows {
		rows[row.Controller+"-"+row.Scenario] = row
	}
	return rows
}

func TestSurvival(t *testing.T) {
	const tolerance = 0.15
	rows := run(t, animals.Config{Lives: 100, Seed: 1})
	for name, paper := range map[string]float64{
		"fsm-full": 193.20, "fsm-half": 122.71, "fsm-zero": 31.89,
		"mpc-full": 291.41, "mpc-half": 135.45, "mpc-zero": 33.92,
	} {
		if row := rows[name]; math.Abs(row.Survival.Mean/paper-1) > tolerance || row.PaperSurvival != paper {
			t.Errorf("%s survives %.1f s and cites %.2f s; the paper has %.2f s", name, row.Survival.Mean, row.PaperSurvival, paper)
		}
	}
	for _, scenario := range []string{"full", "half", "zero"} {
		ours, published := rows["planner-"+scenario].Survival, rows["mpc-"+scenario].Survival
		if ours.Interval.Low < 1.5*published.Interval.High || scenario == "full" && ours.Mean < 2*published.Mean {
			t.Errorf("%s: planner survives %+v, mpc %+v", scenario, ours, published)
		}
	}
}

func TestOnlyMPCFailsAtShortFrames(t *testing.T) {
	const ms = time.Millisecond
	usual := run(t, animals.Config{Lives: 30, Seed: 2, Frame: 100 * ms})
	for _, frame := range []time.Duration{20 * ms, 50 * ms, 125 * ms} {
		rows := run(t, animals.Config{Lives: 30, Seed: 2, Frame: frame})
		change := func(name string) float64 { return rows[name].Survival.Mean / usual[name].Survival.Mean }
		// Each change of action costs any animal a frame, so short frames help a little.
		if got := change("planner-full"); got < 0.9 || got > 1.2 {
			t.Errorf("at %v the planner lives %.2f times as long as at 100ms", frame, got)
		}
		if got := change("mpc-full"); frame == 20*ms && got > 0.8 {
			t.Errorf("at %v mpc lives %.2f times as long as at 100ms, want under 0.8", frame, got)
		}
	}
}

func TestResultDependsOnSeedAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	cfg := animals.Config{Lives: 4, Seed: 3}
	want := run(t, cfg)
	runtime.GOMAXPROCS(4)
	cfg.Traces = t.TempDir()
	if diff := cmp.Diff(want, run(t, cfg)); diff != "" {
		t.Error(diff)
	}
	if cmp.Equal(want, run(t, animals.Config{Lives: 4, Seed: 4})) {
		t.Error("two seeds gave one result")
	}
}

func TestTraceHoldsTheWholeLife(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	life := run(t, animals.Config{Lives: 1, Seed: 1, Traces: dir})["mpc-full"]
	if files, _ := os.ReadDir(dir); len(files) != 9 {
		t.Errorf("wrote %d files, want 9", len(files))
	}
	text, err := os.ReadFile(filepath.Join(dir, "synthetic-mpc-full-001.csv"))
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || strings.Join(records[0], ",") != "time,id,x,y,z,facing" {
		t.Fatalf("header %v, error %v", records[0], err)
	}
	last := map[string][3]float64{}
	fastest := map[string]float64{}
	for _, record := range records[1:] {
		var now [3]float64
		for i, column := range []int{0, 2, 3} {
			now[i], err = strconv.ParseFloat(record[column], 64)
			if err != nil {
				t.Fatal(err)
			}
		}
		id := record[1]
		if before, ok := last[id]; ok {
			fastest[id] = max(fastest[id], math.Hypot(now[1]-before[1], now[2]-before[2])/(now[0]-before[0]))
		}
		last[id] = now
	}
	if end := last["animal"][0]; math.Abs(end-life.Survival.Mean) > 0.11 {
		t.Errorf("the trace ends at %v s, the life at %v s", end, life.Survival.Mean)
	}
	if math.Abs(fastest["animal"]-8) > 0.02 || math.Abs(fastest["enemy-1"]-10) > 0.02 {
		t.Errorf("top speeds are %v, want 8 for the animal and 10 for an enemy", fastest)
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := animals.Run(ctx, animals.Config{Lives: animals.MaxLives}); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

// sloth sleeps whatever happens.
type sloth struct{}

func (sloth) Next(animals.Senses) animals.Action { return animals.Sleep }
func (sloth) Stop(s animals.Senses) bool         { return s.Action != animals.Sleep }

// A controller of your own needs two methods. This one starves, losing 3.2
// health a second, before the first enemy comes.
func ExampleLive() {
	life := animals.Live(sloth{}, animals.Status{Health: 30}, 100*time.Millisecond, 1)
	fmt.Println(life.Survival)
	// Output: 9.4s
}
