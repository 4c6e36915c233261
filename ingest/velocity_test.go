package ingest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

func TestMissingVelocitiesComeFromTheLastStep(t *testing.T) {
	t.Parallel()
	climbing := []trace.Vec{{X: 7, Y: 8}, {X: 5, Y: 6, Z: 1}}
	for _, c := range []struct {
		text string
		opts ingest.Options
		want []trace.Vec
	}{
		{text: "time,id,x,z,vx,vz\n2,a,4,6,,\n0,a,0,0,1,2\n1,a,1,2,3,4", want: []trace.Vec{{X: 1, Y: 2}, {X: 3, Y: 4}, {X: 3, Y: 4}}},
		{text: "time,id,x,y,z,vx,vy\n0,a,0,0,0,7,8\n1,a,4,4,1,5,6", want: climbing},
		{text: "time,id,x,y,z,vx,vy,vz\n0,a,0,0,0,7,8,\n1,a,4,4,1,5,6,", want: climbing},
		{text: "t,id,x,y,z,vx,vz\n0,a,0,0,0,7,8\n1,a,4,1,4,5,6", want: climbing},
		{text: "time,id,x,y,z,vz\n0,a,0,0,0,2\n1,a,4,4,1,3", want: []trace.Vec{{Z: 2}, {X: 4, Y: 4, Z: 3}}},
		{text: "time,id,x,y,vx,vy,vz\n0,a,0,0,1,2,3", want: []trace.Vec{{X: 1, Y: 2}}},
		{text: "time,id,x,y,vx,vy\n0,a,0,0,1,2", opts: ingest.Options{Columns: "vx=-"}},
	} {
		tr, _ := read(t, c.text, c.opts)
		if diff := cmp.Diff(c.want, tr.Tracks[0].Vel); diff != "" {
			t.Errorf("%q: %s", c.text, diff)
		}
	}
}

func TestVelocitiesMustPointTheWay(t *testing.T) {
	t.Parallel()
	const speed, climb = 36, 4 // of circlers, on a ramp
	for name, c := range map[string]struct {
		state func(x, y float64) [3]float64
		opts  ingest.Options
		sound bool
	}{
		"right":            {state: func(x, y float64) [3]float64 { return [3]float64{x, y, climb} }, sound: true},
		"renamed":          {state: func(x, y float64) [3]float64 { return [3]float64{y, x, climb} }, opts: ingest.Options{Columns: "vx=vy,vy=vx"}, sound: true},
		"x and y swapped":  {state: func(x, y float64) [3]float64 { return [3]float64{y, x, climb} }},
		"y and z swapped":  {state: func(x, y float64) [3]float64 { return [3]float64{x, climb, y} }},
		"backwards":        {state: func(x, y float64) [3]float64 { return [3]float64{-x, -y, -climb} }},
		"y reversed":       {state: func(x, y float64) [3]float64 { return [3]float64{x, -y, climb} }},
		"z reversed":       {state: func(x, y float64) [3]float64 { return [3]float64{x, y, -climb} }},
		"the avatar's own": {state: func(_, _ float64) [3]float64 { return [3]float64{speed, 0, climb} }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text := fileOf(plainHeader+",vx,vy,vz", circlers(3, 100), func(r row) string {
				r.z += climb * r.t
				v := c.state(speed*math.Cos(r.facing), speed*math.Sin(r.facing))
				return fmt.Sprintf("%s,%g,%g,%g", r.plain(), v[0], v[1], v[2])
			})
			if c.sound {
				read(t, text, c.opts)
				return
			}
			_, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", c.opts)
			checkError(t, err, "f: the velocities do not point the way…--columns vx=-")
		})
	}
}

// withVelocities returns circlers whose velocities are scaled, and from some ticks ago.
func withVelocities(scale float64, age int) string {
	return fileOf(plainHeader+",vx,vy", circlers(3, 100), func(r row) string {
		v := trace.Toward(r.facing - 0.15*float64(age)).Scale(36 * scale)
		return fmt.Sprintf("%s,%g,%g", r.plain(), v.X, v.Y)
	})
}

func TestVelocitiesInUnitsATickAreConverted(t *testing.T) {
	t.Parallel()
	want, _ := read(t, withVelocities(1, 0), ingest.Options{})
	for _, rate := range []float64{8, 60} { // the log's, and an engine's
		got, _ := read(t, withVelocities(1/rate, 0), ingest.Options{})
		checkTracks(t, got.Tracks, want.Tracks)
	}
	_, _, err := ingest.Read(t.Context(), strings.NewReader(withVelocities(0.001, 0)), "f", ingest.Options{})
	checkError(t, err, "f: the velocities are 0.001 times")
}

func TestStaleVelocitiesAreLeftOutAndSaidToBe(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		age         int
		keep, stale bool
	}{{age: 0}, {age: 2, stale: true}, {age: 2, keep: true}} {
		tr, summary := read(t, withVelocities(1, c.age), ingest.Options{KeepVel: c.keep})
		if tr.StaleVel != c.stale || (tr.Tracks[0].Vel == nil) != c.stale || strings.Contains(summary.Velocity, "left out") != c.stale {
			t.Errorf("%+v gives velocities in %s", c, summary.Velocity)
		}
	}
}
