package recording_test

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/replication/recording"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/trace"
)

// version1 was written by release 0980fa4, and must never be written again. It has six
// synthetic ticks of a ball, and of a player who teleports on the fourth.
const version1 = "testdata/v1.csv"

func TestFormat1DeclaresItsFields(t *testing.T) {
	text, err := os.ReadFile(version1)
	if err != nil {
		t.Fatal(err)
	}
	want := recording.Declaration{Rate: 10, Classes: []field.Class{
		{Name: "player", Fields: declare(t, "pos=0.01,facing=1,health=1,level=discrete").Classes[0].Fields},
		{Name: "ball", Fields: declare(t, "pos=0.01,vel=0.1,rotation=1").Classes[0].Fields},
	}}
	got, ok, err := recording.Declared(strings.NewReader(string(text)))
	if err != nil || !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %t and the error %v", got, ok, err)
	}
}

func TestFormat1IsReadAsATrace(t *testing.T) {
	columns := []ingest.Extra{{Name: "health"}, {Name: "level", Discrete: true}, {Name: "qx"}, {Name: "qy"}, {Name: "qz"}, {Name: "qw"}}
	tr, _, err := ingest.ReadFile(t.Context(), version1, ingest.Options{Extra: columns, KeepVel: true})
	if err != nil {
		t.Fatal(err)
	}
	if len(tr.Tracks) != 3 || tr.Samples() != 12 {
		t.Fatalf("got %d samples in %d tracks", tr.Samples(), len(tr.Tracks))
	}
	ball, teleported := tr.Tracks[0], tr.Tracks[2]
	if ball.Class != "ball" || len(ball.Vel) != 6 || ball.Vel[5] != (trace.Vec{Y: 10}) || ball.Values[len(ball.Values)-1] != 0.8775825618903728 {
		t.Errorf("the ball is %+v", ball)
	}
	want := trace.Sample{T: 0.2, Pos: trace.Vec{X: 4.0 / 3, Y: 2, Z: 0.5}, Facing: 1}
	if teleported.ID != "9223372036854775808" || teleported.Samples[1] != want || !slices.Equal(teleported.Values[:2], []float64{97, 7}) {
		t.Errorf("the player's second life is %+v", teleported)
	}
}

func TestOnlyARecordingDeclaresFields(t *testing.T) {
	for text, wantError := range map[string]bool{
		"":                          false,
		"time,id,x,y\n":             false,
		"\"\x00\xff":                false,
		"mlreckon recording {rate}": true,
	} {
		_, ok, err := recording.Declared(strings.NewReader(text))
		if ok || (err != nil) != wantError {
			t.Errorf("%q: got %t and the error %v", text, ok, err)
		}
	}
}
