package ingest_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

// threeLives has two avatars, one of whom dies and returns on the next tick.
// They climb faster than they walk, which could pass for y being up.
func threeLives(hasZ, hasFacing, hasVel, yards bool) *trace.Trace {
	tr := &trace.Trace{Name: "test", HasZ: hasZ, HasFacing: hasFacing, Yards: yards, PerSecond: 1}
	for life, id := range []string{"ann", "ann", `bo "b", jr`} {
		track := trace.Track{ID: id}
		if !yards && life > 0 {
			track.Class = "car"
		}
		for i := range 40 {
			t := float64(40*life+i) / 30
			s := trace.Sample{T: 1.7e9 + t, Pos: trace.Vec{X: 3 * t, Y: 1e-7 / 3}, Facing: math.NaN()}
			vel := trace.Vec{X: 3}
			if hasZ {
				s.Pos.Z = 7 * t
				vel.Z = 7
			}
			if hasFacing && i > 0 {
				s.Facing = t
			}
			track.Samples = append(track.Samples, s)
			if hasVel {
				track.Vel = append(track.Vel, vel)
			}
		}
		tr.Tracks = append(tr.Tracks, track)
	}
	return tr
}

func TestWriteIsReadBackExactly(t *testing.T) {
	for name, want := range map[string]*trace.Trace{
		"everything":           threeLives(true, true, true, false),
		"positions alone":      threeLives(false, false, false, false),
		"planar with velocity": threeLives(false, true, true, false),
		"yards":                threeLives(true, true, false, true),
		"planar yards":         threeLives(false, false, false, true),
	} {
		t.Run(name, func(t *testing.T) {
			var text strings.Builder
			if err := ingest.Write(&text, want); err != nil {
				t.Fatal(err)
			}
			got, _, err := ingest.Read(t.Context(), strings.NewReader(text.String()), want.Name, ingest.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if want.Yards {
				want.Tracks[1].ID = "ann#2"
			}
			if diff := cmp.Diff(want, got, cmpopts.EquateNaNs()); diff != "" {
				t.Errorf("(-written +read):\n%s", diff)
			}
		})
	}
}
