package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/ingest"
)

var rotation = []ingest.Extra{{Name: "qx"}, {Name: "qy"}, {Name: "qz"}, {Name: "qw"}}

func TestExtraColumns(t *testing.T) {
	t.Parallel()
	health, weapon := []ingest.Extra{{Name: "hit points"}}, []ingest.Extra{{Name: "weapon", Discrete: true}}
	for _, c := range []struct {
		text  string
		extra []ingest.Extra
		want  string // each track's class and values
	}{
		{"time,id,x,y,HitPoints (%)\n2,a,0,0,NA\n1,a,0,0,7.5\n0,a,0,0,\n0,b,0,0,\n1,b,0,0,True", health, "[0 7.5 7.5] [0 1]"},
		{"time,id,x,y,hit_points,alive\n0,a,0,0,9,1\n1,a,,,0,0\n2,a,0,0,,1", health, "[9] [9]"},
		{"time,id,x,y,weapon\n1,a,0,0,rifle\n0,a,0,0,None\n2,a,0,0,\n3,a,0,0,rifle", weapon, "[2 1 1 1]"},
		{"time,id,x,y,weapon\n0,a,0,0,76561198000000001\n1,a,0,0,76561198000000002\n2,a,0,0,1\n3,a,0,0,-4.0\n4,a,0,0,false", weapon, "[2 3 1 -4 0]"},
		{"time,id,x,y,class\n0,a,0,0,player\n1,a,0,0,\n2,a,0,0,car\n0,b,0,0,", nil, "player[] [] car[]"},
		{"time,id,x,y,yaw_deg,alive,vx,vy\n0,a,0,0,90,1,5,6", []ingest.Extra{{Name: "alive"}, {Name: "yaw_deg"}}, "[1 90]"},
		{"time,id,x,y,rot_x,rot_y,rot_z,rotation_w,rotation_x,rotation_y,rotation_z\n0,a,0,0,9,9,9,4,1,2,3", rotation, "[1 2 3 4]"},
		{`{"time":0,"id":"a","pos":[0,0],"quat":[1,2,3,4]}`, rotation, "[1 2 3 4]"},
	} {
		tr, _ := read(t, c.text, ingest.Options{Extra: c.extra})
		var got []string
		for _, track := range tr.Tracks {
			got = append(got, fmt.Sprintf("%s%v", track.Class, track.Values))
		}
		named := slices.EqualFunc(tr.Columns, c.extra, func(name string, e ingest.Extra) bool { return name == e.Name })
		if strings.Join(got, " ") != c.want || !named {
			t.Errorf("%q gives %v in columns %q, want %s", c.text, got, tr.Columns, c.want)
		}
	}
}

func TestVectorsAndRotationsAreTurnedWithThePosition(t *testing.T) {
	t.Parallel()
	extra := append([]ingest.Extra{{Name: "aim_x"}, {Name: "aim_y"}, {Name: "aim_z"}, {Name: "energy"}}, rotation...)
	const text = "time,id,x,y,z,aim_x,aim_y,aim_z,energy,qx,qy,qz,qw\n0,a,1,2,3,4,5,6,7,0,0.6,0,0.8"
	for up, want := range map[string]string{
		"z": "[4 5 6 7 0 0.6 0 0.8]",
		"y": "[4 6 5 7 0 0 -0.6 0.8]", // a turn from the file's z towards x is one from y towards x
	} {
		if tr, _ := read(t, text, ingest.Options{Extra: extra, Up: up}); fmt.Sprint(tr.Tracks[0].Values) != want {
			t.Errorf("with %s up, got %v, want %s", up, tr.Tracks[0].Values, want)
		}
	}
}

func TestBadExtraColumns(t *testing.T) {
	t.Parallel()
	for extra, want := range map[ingest.Extra]string{
		{Name: "mana"}:                   `f:1: no column "mana" among ["time" "id" "x" "y" "health" "weapon"]`,
		{Name: "weapon"}:                 `f:2: "axe" in column "weapon" is not a number`,
		{Name: "health", Discrete: true}: `f:2: "0.5" in column "health" has a fraction`,
	} {
		opts := ingest.Options{Extra: []ingest.Extra{extra}}
		_, _, err := ingest.Read(t.Context(), strings.NewReader("time,id,x,y,health,weapon\n0,a,0,0,0.5,axe"), "f", opts)
		checkError(t, err, want)
	}
}
