package features_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/trace"
)

func options(seed uint64) features.TableOptions {
	rng := rand.New(rand.NewPCG(seed, 1))
	opts := features.TableOptions{Tick: play.Tick, Step: 3 * play.Tick, ViewRadius: 5 + 40*rng.Float64(), TeleportSpeed: 50}
	for i := range 120 {
		opts.NPCs = append(opts.NPCs, trace.NPC{Function: fmt.Sprint("job", i%3), X: 80*rng.Float64() - 10, Y: 80*rng.Float64() - 10})
	}
	return opts
}

func rows(t *testing.T, tr *trace.Trace, opts features.TableOptions) *features.Table {
	t.Helper()
	table, err := features.Rows(t.Context(), tr, opts)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func column(table *features.Table, name string) []float32 {
	return table.Values[slices.IndexFunc(table.Columns, func(c features.Column) bool { return c.Name == name })]
}

// inView is the field of view by brute force: distances and angles, nearest first.
func inView(from trace.Sample, things []trace.Vec, radius float64) [][2]float64 {
	var seen [][2]float64
	for _, thing := range things {
		to := thing.Sub(from.Pos).Flat()
		if angle := trace.Wrap(to.Heading() - from.Facing); to.Norm() <= radius && math.Abs(angle) <= features.Opening/2 {
			seen = append(seen, [2]float64{to.Norm(), angle})
		}
	}
	slices.SortFunc(seen, func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) })
	return seen
}

// lastSeen returns where each track was at its latest sample in the half second up to now.
func lastSeen(tr *trace.Trace, now float64) []trace.Vec {
	var places []trace.Vec
	for _, track := range tr.Tracks {
		if i := trace.Search(track.Samples, now+1e-9) - 1; i >= 0 && track.Samples[i].T >= now-0.5 {
			places = append(places, track.Samples[i].Pos)
		}
	}
	return places
}

func TestFieldOfViewEqualsBruteForce(t *testing.T) {
	const tolerance = 1e-4
	full := 0
	for seed := range uint64(6) {
		tr := play.Random(seed, 70, 80)
		opts := options(seed)
		var npcs []trace.Vec
		for _, npc := range opts.NPCs {
			npcs = append(npcs, trace.Vec{X: npc.X, Y: npc.Y})
		}
		table := rows(t, tr, opts)
		for row, now := range table.Time {
			samples := tr.Tracks[table.Track[row]].Samples
			self := samples[trace.Search(samples, now)]
			for what, things := range map[string][]trace.Vec{"avatar": lastSeen(tr, now), "npc": npcs} {
				want := inView(self, things, opts.ViewRadius)
				if len(want) > features.Slots {
					full++
				}
				want = append(want, slices.Repeat([][2]float64{{math.NaN(), math.NaN()}}, features.Slots)...)
				for slot := range features.Slots {
					for k, part := range []string{"distance", "angle"} {
						name := fmt.Sprintf("%s%d_%s", what, slot+1, part)
						got := float64(column(table, name)[row])
						if math.IsNaN(got) != math.IsNaN(want[slot][k]) || math.Abs(got-want[slot][k]) > tolerance {
							t.Fatalf("seed %d, row %d: %s is %g, want %g", seed, row, name, got, want[slot][k])
						}
					}
				}
			}
		}
	}
	if full == 0 {
		t.Error("no view had more than its slots hold, so the choice of the nearest went untested")
	}
}

// rewriteAfter returns tr with another future: after cut, avatars move
// elsewhere, and some have no more samples.
func rewriteAfter(tr *trace.Trace, cut float64, rng *rand.Rand) *trace.Trace {
	other := tr.Clone(math.MaxInt)
	for k := range other.Tracks {
		track := &other.Tracks[k]
		first := trace.Search(track.Samples, cut+1e-9)
		if first > 0 && rng.IntN(3) == 0 {
			track.Samples = track.Samples[:first]
		}
		for i := first; i < len(track.Samples); i++ {
			track.Samples[i].Pos.X += rng.NormFloat64()
			track.Samples[i].Facing = rng.Float64()
		}
	}
	return other
}

func same(a, b float32) bool { return cmp.Compare(a, b) == 0 } // NaN equals NaN

func TestLaterSamplesChangeNoEarlierFeature(t *testing.T) {
	layout := features.Motion{Tick: play.Tick, Spans: []int{1, 2, 4, 8}, Facing: true, Height: true, Crowd: 30}
	for seed := range uint64(6) {
		tr := play.Random(seed, 30, 100)
		opts := options(seed)
		cut := 3 + float64(seed)/2
		view := features.NewView(opts)
		needs := features.Needs{Memory: 1, Radius: opts.ViewRadius}
		upToCut := func(tr *trace.Trace) (values []float32) {
			var motion features.Row
			var row [features.ViewWidth]float32
			err := features.Replay(t.Context(), tr, features.WorldOptions{Needs: needs, Tick: play.Tick}, func(a *features.Avatar, _ trace.Ref) error {
				if a.Now().T <= cut {
					view.Row(a, row[:])
					layout.Fill(a, &motion)
					values = append(append(values, row[:]...), motion.Values()...)
				}
				return nil
			})
			if err != nil || len(values) == 0 {
				t.Fatalf("got %d values and error %v", len(values), err)
			}
			return values
		}
		if !slices.EqualFunc(upToCut(tr), upToCut(rewriteAfter(tr, cut, rand.New(rand.NewPCG(seed, 2)))), same) {
			t.Errorf("seed %d: samples after %g s changed a feature before it", seed, cut)
		}
	}
}

func TestRowsAndLabels(t *testing.T) {
	nan := math.NaN()
	at := func(t, x, y float64) trace.Sample { return trace.Sample{T: t, Pos: trace.Vec{X: x, Y: y}, Facing: nan} }
	tr := &trace.Trace{Tracks: []trace.Track{{Samples: []trace.Sample{
		at(0, 0, 0),     // sets off: a miss, as it was not moving
		at(1, -7, 0.1),  // goes on across the angle π: a hit
		at(2, -14, 0),   // turns a right angle: a miss
		at(3, -14, 7),   // stands still: no row
		at(4, -14, 7),   // teleports: no row
		at(5, 500, 500), // sets off again: a miss
		at(6, 507, 500), // a gap follows: no row
		at(8, 521, 500), // goes on: a hit
		at(9, 528, 500),
	}}}}
	for i := range 30 { // a second avatar, so that the tick is plainly a second
		if i == 0 {
			tr.Tracks = append(tr.Tracks, trace.Track{})
		}
		tr.Tracks[1].Samples = append(tr.Tracks[1].Samples, at(float64(i), 9000, 0))
	}
	table := rows(t, tr, features.TableOptions{Tick: 1, Step: 1, ViewRadius: 100, TeleportSpeed: 70})
	if want := []float64{0, 1, 2, 5, 8}; !slices.Equal(table.Time, want) {
		t.Fatalf("rows at %v, want %v", table.Time, want)
	}
	if want := []bool{false, true, false, false, true}; !slices.Equal(table.Hit, want) {
		t.Errorf("hits %v, want %v", table.Hit, want)
	}
	if got := float64(table.Turn[2]); math.Abs(got+math.Pi/2) > 0.02 {
		t.Errorf("the right turn is %g, want about -π/2", got)
	}
	if got, want := column(table, "facing")[2], column(table, "previous_heading")[2]; got != want {
		t.Errorf("with no facing recorded, the facing is %g and not the last heading %g", got, want)
	}
}

func TestStepsDoNotOverlap(t *testing.T) {
	tr := play.Path(31, func(t float64) (trace.Vec, float64) { return trace.Vec{X: t}, 0 })
	table := rows(t, tr, features.Game{Tick: play.Tick, Scale: trace.ScaleOf(1, play.Tick, false)}.Table(0.98, nil))
	if want := []float64{0, 1, 2}; !slices.Equal(table.Time, want) {
		t.Errorf("rows at %v, want %v", table.Time, want)
	}
}

func TestLongTablesKeepTheirColumnsInStep(t *testing.T) {
	const steps = 20_000 // over one batch
	tr := play.Path(steps+1, func(t float64) (trace.Vec, float64) { return trace.Vec{X: t, Y: math.Sin(t)}, 0 })
	table := rows(t, tr, features.TableOptions{Tick: play.Tick, Step: play.Tick, ViewRadius: 1})
	if table.Len() != steps {
		t.Fatalf("got %d rows, want %d", table.Len(), steps)
	}
	last := func() string {
		i := table.Len() - 1
		return fmt.Sprint(table.Values[0][i], table.Time[i], table.Bearing[i], table.Heading[i], table.Turn[i], table.Hit[i])
	}
	want := last()
	table.Keep(func(row int) bool { return row%2 == 1 })
	if table.Len() != steps/2 || last() != want {
		t.Errorf("kept %d rows, and the last is %s, want %s", table.Len(), last(), want)
	}
}

func TestThePapersColumnsAreMeasuredFromX(t *testing.T) {
	tr := play.Random(1, 30, 60)
	opts := options(1)
	relative := rows(t, tr, opts)
	opts.Inputs = features.Paper
	paper := rows(t, tr, opts)

	var inputs []string
	for _, c := range paper.Columns {
		if c.Input {
			inputs = append(inputs, c.Name)
		}
	}
	if want := []string{"facing", "previous_heading", "avatar1_distance", "avatar1_angle"}; !slices.Equal(inputs[:4], want) || len(inputs) != 2+5*features.Slots {
		t.Errorf("the inputs are %q", inputs)
	}
	if !slices.Equal(paper.Hit, relative.Hit) || !paper.SeesNPCs() {
		t.Fatal("the hits differ, or no NPC is in view")
	}
	for row, heading := range paper.Heading {
		to := trace.Vec{X: float64(column(paper, "npc1_x")[row] - column(paper, "x")[row]), Y: float64(column(paper, "npc1_y")[row] - column(paper, "y")[row])}
		for _, off := range []float64{float64(paper.Turn[row]) - heading, float64(column(paper, "npc1_angle")[row]) - to.Heading()} {
			if math.Abs(trace.Wrap(off)) > 1e-3 {
				t.Fatalf("row %d: the turn or the NPC's angle is %g off the compass", row, off)
			}
		}
	}
}
