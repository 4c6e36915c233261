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
