package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"
	gocmp "github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/cluster"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/ingest/inventory"
	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("want %q in:\n%s", want, text)
	}
}

// rows returns the rows of the Parquet files that match a pattern, as text.
func rows(t *testing.T, pattern string) (all []string) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	check(t, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		check(t, err)
		table, err := pqarrow.ReadTable(t.Context(), strings.NewReader(string(text)), nil, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
		check(t, err)
		for records := array.NewTableReader(table, 0); records.Next(); {
			for i := range int(records.Record().NumRows()) {
				var cells []string
				for _, column := range records.Record().Columns() {
					cells = append(cells, column.ValueStr(i))
				}
				all = append(all, strings.Join(cells, ","))
			}
		}
	}
	if len(all) == 0 {
		t.Fatalf("no rows in %s", pattern)
	}
	return all
}

// ingested returns the rows of "mlreckon ingest --out".
func ingested(t *testing.T, opts inventory.Options) []string {
	t.Helper()
	opts.Out = filepath.Join(t.TempDir(), "table.parquet")
	_, err := inventory.Run(t.Context(), opts)
	check(t, err)
	return rows(t, opts.Out)
}

// simulated returns what "mlreckon sim --json" prints.
func simulated(t *testing.T, dir string, trial app.Trial, w trace.Window) string {
	t.Helper()
	trial.Plan.Network.Seed = 1
	simulation := app.Simulation{Scoring: app.Scoring{Input: app.Input{Paths: []string{dir}}, Window: w}, Trial: trial}
	result, err := simulation.Run(t.Context(), func(string, float64) {})
	check(t, err)
	var text strings.Builder
	check(t, report.PrintJSON(&text, result))
	return text.String()
}

func TestFeaturesEqualOneMachine(t *testing.T) {
	dir, out := matches(t, 3), t.TempDir()
	npcs := writeNPC(t, -5)
	stdout, _ := succeed(t, "features", dir, "--out", out, "--hour", "1", "--step", "500ms", "--npcs", npcs)
	contains(t, stdout, "synthetic")
	table := inventory.TableOptions{Step: time.Second / 2, NPCFile: npcs}
	want := ingested(t, inventory.Options{Paths: []string{dir}, Window: trace.Hour(1), TableOptions: table})
	equal(t, want, rows(t, filepath.Join(out, "*.parquet")))
}

func TestRetriedBundlesDuplicateNothing(t *testing.T) {
	dir, out := matches(t, 3), t.TempDir()
	succeed(t, "features", dir, "--out", "store://"+out, "--runner", "retrying")
	equal(t, ingested(t, inventory.Options{Paths: []string{dir}}), rows(t, filepath.Join(out, "*.parquet")))

	got, _ := succeed(t, "sim", "store://"+dir, "--scratch", "store://"+out, "--runner", "retrying", "--predictor", "dr", "--json")
	equal(t, simulated(t, dir, app.Trial{Predictors: []string{"dr"}}, trace.Window{}), got)
}

func TestSweepOnSeparateProcesses(t *testing.T) {
	dir := matches(t, 9)
	got, stderr := succeed(t, "sim", dir, "--json", "--predictor", "dr,maadr", "--threshold", "0.5,1", "--latency", "0,200ms", "--loss", "5%",
		"--endpoint", server(t, "prism"), "--environment_type", "external", "--environment_config", server(t, "worker"))
	contains(t, stderr, "worker processes besides this one: 1")

	trial := app.Trial{Predictors: []string{"dr", "maadr"}}
	trial.Plan = sim.Plan{Thresholds: []float64{0.5, 1}, Latencies: []time.Duration{0, time.Second / 5}}
	trial.Plan.Network.Link.Loss = 0.05
	equal(t, simulated(t, dir, trial, trace.Window{}), got)
}

// trained returns a folder of models that were trained on the traces in dir.
func trained(t *testing.T, dir string, w trace.Window) app.Folder {
	t.Helper()
	training := app.Training{Input: app.Input{Paths: []string{dir}}, Folder: app.Folder(t.TempDir())}
	training.Options = train.Options{Models: []string{"reptree"}, Window: w, Seed: 1}
	_, err := training.Train(t.Context(), nil)
	check(t, err)
	return training.Folder
}

func TestSampleTrainAndSweep(t *testing.T) {
	dir, sample := matches(t, 8), t.TempDir()
	succeed(t, "sample", dir, "--out", sample)
	trial := app.Trial{Folder: trained(t, sample, trace.Hour(0)), Predictors: []string{"reptree"}}
	for hour, inSample := range []bool{true, false} {
		got, _ := succeed(t, "sim", dir, "--json", "--models", string(trial.Folder), "--predictor", "reptree", "--hour", fmt.Sprint(hour))
		equal(t, simulated(t, dir, trial, trace.Hour(hour)), got)
		equal(t, inSample, strings.Contains(got, "in_sample"))
	}
}

func TestSampleIsWhatTrainingKeeps(t *testing.T) {
	const limit, seed = 100_000, 7
	dir, out := matches(t, 2), t.TempDir()
	long := filepath.Join(dir, "synthetic-long.csv")
	writeMatch(t, long, 9, 25_000)
	writeMatch(t, filepath.Join(dir, "synthetic-same-as-0.csv"), 0, 60)
	stdout, _ := succeed(t, "sample", dir, "--out", out, "--json", "--samples", fmt.Sprint(limit), "--seed", fmt.Sprint(seed))
	var draw cluster.Draw
	check(t, json.Unmarshal([]byte(stdout), &draw))

	sample := train.Sample{Limit: limit}
	for _, name := range []string{"synthetic-0.csv", "synthetic-1.csv", "synthetic-long.csv"} {
		tr, _, err := ingest.ReadFile(t.Context(), filepath.Join(dir, name), ingest.Options{})
		check(t, err)
		sample.Add(train.Pieces(tr, trace.Whole(), seed)...)
	}
	var want, got []state
	for _, piece := range sample.Pieces() {
		want = append(want, states(piece.Trace)...)
	}
	seen := &predictor.Training{}
	for _, excerpt := range draw.Excerpts {
		tr, _, err := ingest.ReadFile(t.Context(), filepath.Join(out, excerpt.File), ingest.Options{})
		check(t, err)
		equal(t, true, tr.Synthetic)
		got = append(got, states(tr)...)
		seen.Files = append(seen.Files, predictor.TrainingFile{Name: tr.Name, Used: []trace.Window{trace.Whole()}})
	}
	for _, all := range [][]state{want, got} {
		slices.SortFunc(all, func(a, b state) int { return cmp.Compare(a.Pos.X, b.Pos.X) })
	}
	if !slices.Equal(want, got) || draw.Kept != len(got) || draw.Kept >= draw.Samples {
		t.Errorf("wrote %d samples and reported %d of %d, which are not the %d that training keeps", len(got), draw.Kept, draw.Samples, len(want))
	}

	// Only a part of the long match was drawn, yet a model of it is not tested there.
	sources, err := ingest.Sources(t.Context(), []string{long}, ingest.Options{})
	check(t, err)
	selection := app.Select([]*predictor.Model{{Name: "path", Training: seen}}, sources, trace.Whole())
	_, err = selection.Sources()[0].Load(t.Context())
	check(t, err)
	equal(t, []string{"path"}, selection.InSample())
}

type state struct {
	id string
	trace.Sample
	vel trace.Vec
}

func states(tr *trace.Trace) (all []state) {
	for _, track := range tr.Tracks {
		for i, s := range track.Samples {
			all = append(all, state{track.ID, s, track.Vel[i]})
		}
	}
	return all
}

func TestRerunReplacesOnlyItsOwnFiles(t *testing.T) {
	out := filepath.Join(t.TempDir(), "run[1]")
	succeed(t, "features", matches(t, 3), "--out", out)
	for _, name := range []string{"_SUCCESS", "mlreckon-features-000002 copy.parquet", "part-0.parquet"} {
		check(t, os.WriteFile(filepath.Join(out, name), nil, 0o666))
	}
	succeed(t, "features", matches(t, 1), "--out", out)
	entries, err := os.ReadDir(out)
	check(t, err)
	want := []string{".mlreckon-features.json", "_SUCCESS", "mlreckon-features-000000.parquet", "mlreckon-features-000002 copy.parquet", "part-0.parquet"}
	equal(t, want, slices.Sorted(maps.Keys(contents(t, out))))
	equal(t, len(want), len(entries))
}

func TestBadTrace(t *testing.T) {
	dir, out := matches(t, 2), t.TempDir()
	succeed(t, "sample", dir, "--out", out)
	before := contents(t, out)
	want := ingested(t, inventory.Options{Paths: []string{dir}})

	bad := filepath.Join(dir, "bad.csv")
	check(t, os.WriteFile(bad, []byte("time,id,x,y\n0,a,1,1\n1,a,oops,1\n"), 0o666))
	fail(t, "mlreckon-cluster: "+bad+":3:", "sample", dir, "--out", out)
	equal(t, before, contents(t, out))

	_, stderr := succeed(t, "features", dir, "--out", out, "--skip-bad")
	contains(t, stderr, "skipped "+bad+":3:")
	equal(t, want, rows(t, filepath.Join(out, "*.parquet")))
	fail(t, "every trace is bad", "sample", bad, "--out", out, "--skip-bad")

	check(t, os.WriteFile(filepath.Join(dir, "offline"), nil, 0o666))
	fail(t, "connection reset", "sample", "store://"+dir, "--out", out, "--skip-bad")
}

func TestRefusals(t *testing.T) {
	dir, out := matches(t, 1), t.TempDir()
	succeed(t, "sample", dir, "--out", out)
	for want, args := range map[string][]string{
		"name at least one trace":         {"sim"},
		"with --out":                      {"features", dir},
		"phase":                           {"features", dir, "--out", out, "--phase", "3"},
		"no NPC is within view":           {"features", dir, "--out", out, "--npcs", writeNPC(t, 9000)},
		"--samples is 0":                  {"sample", dir, "--out", out, "--samples", "0"},
		"the output would replace it":     {"sample", out, "--out", out},
		"no trace has a sample in hour 5": {"sample", dir, "--out", out, "--hour", "5"},
		"no file matches":                 {"sim", "store://" + dir + "/*.parquet"},
		"want one of prism":               {"sim", dir, "--runner", "hadoop"},
		"--async":                         {"sim", dir, "--async"},
	} {
		fail(t, want, args...)
	}
}
