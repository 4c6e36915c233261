package data_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/trace"
)

var demo = data.CitySource(data.CitySeed)

func loadDemo(t *testing.T) *trace.Trace {
	t.Helper()
	city, err := demo.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return city
}

func TestCityHasThePapersCrowds(t *testing.T) {
	const tolerance = 0.1
	city := loadDemo(t)
	if got := city.Avatars(); got != 1302 {
		t.Errorf("the day has %d avatars, want 1302", got)
	}
	game, err := features.Survey(t.Context(), []trace.Source{demo})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []struct {
		hour          int
		avatars, rows float64
	}{{0, 164, 19870}, {8, 43, 4885}} {
		hour := city.Cut(trace.Hour(want.hour))
		table, err := features.Rows(t.Context(), hour, game.Table(1, data.CityNPCs()))
		if err != nil {
			t.Fatal(err)
		}
		avatars, rows := float64(hour.Avatars()), float64(table.Len())
		hits := float64(len(slices.DeleteFunc(table.Hit, func(hit bool) bool { return !hit }))) / rows
		if max(math.Abs(avatars/want.avatars-1), math.Abs(rows/want.rows-1), math.Abs(hits-0.5)) > tolerance {
			t.Errorf("hour %d has %v avatars and %v rows, of which dead reckoning hits %.2f", want.hour, avatars, rows, hits)
		}
	}
}

func TestCityIsADayOnTheMap(t *testing.T) {
	city := loadDemo(t)
	if !city.Synthetic || !strings.Contains(city.Name, "synthetic") {
		t.Errorf("%q is not marked synthetic", city.Name)
	}
	if first, last := city.Span(); last-first >= 24*3600 || last-first < 23*3600 {
		t.Errorf("the day lasts %v s", last-first)
	}
	bounds, err := data.MapNamed("ironforge")
	if err != nil {
		t.Fatal(err)
	}
	seen := make(map[string]bool)
	for _, track := range city.Tracks {
		for i, s := range track.Samples[1:] {
			before := track.Samples[i]
			if x, y := bounds.ToMap(s.Pos.X, s.Pos.Y); !(min(x, y) > 0 && max(x, y) < 100 && s.T > before.T) {
				t.Fatalf("avatar %s goes from %v to %v", track.ID, before, s)
			}
			seen[stepKind(before, s)] = true
		}
	}
	for _, kind := range []string{"gap", "idle", "run", "ride", "teleport"} {
		if !seen[kind] {
			t.Errorf("the day has no %s", kind)
		}
	}
}

func stepKind(a, b trace.Sample) string {
	switch yards := b.Pos.Sub(a.Pos).Flat().Norm(); {
	case b.T-a.T > 1:
		return "gap"
	case yards == 0:
		return "idle"
	case yards < 8:
		return "run"
	case yards < 15:
		return "ride"
	default:
		return "teleport"
	}
}

func TestCityFollowsItsSeed(t *testing.T) {
	want := loadDemo(t).Fingerprint()
	if data.City(data.CitySeed).Fingerprint() != want {
		t.Error("the same seed gave another day")
	}
	if data.City(data.CitySeed+1).Fingerprint() == want {
		t.Error("another seed gave the same day")
	}
}

func TestCityHasEveryFunction(t *testing.T) {
	var got []string
	for _, npc := range data.CityNPCs() {
		got = append(got, npc.Function)
	}
	slices.Sort(got)
	got = slices.Compact(got)
	if !slices.Equal(got, data.Functions()) {
		t.Errorf("got %q, want %q", got, data.Functions())
	}
}

func BenchmarkCity(b *testing.B) {
	for b.Loop() {
		data.City(data.CitySeed)
	}
}
