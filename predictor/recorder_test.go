package predictor_test

import (
	"errors"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/internal/replication/recording"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim/link"
)

// A gate is a writer that takes nothing until it is opened.
type gate struct {
	open chan struct{}
	strings.Builder
}

func (g *gate) Write(p []byte) (int, error) {
	<-g.open
	return g.Builder.Write(p)
}

func TestARecorderNeverHoldsUpATickAndLosesNothing(t *testing.T) {
	m, w := newMatch(t, arena(t), link.Config{}, 0), &gate{open: make(chan struct{})}
	m.play(2, 1)
	recorder := m.sender.Record(w)
	player := predictor.Observation{ID: 1, Pos: predictor.Vec{X: 0.1}, Facing: math.NaN(), Values: []float64{-5, 100, 3}}
	thrown := predictor.Observation{ID: 2, Class: ball, Vel: predictor.Vec{Z: 9}}
	thrown.Rotation.W = 1
	m.step([]predictor.Observation{player, thrown})
	m.check(m.sender.Tick(m.now(), []predictor.Observation{player})) // a pause
	player.Teleported, player.Facing = true, 1.5
	m.sender.Remove(2)
	m.step([]predictor.Observation{player, thrown})
	close(w.open)
	m.check(recorder.Close())
	m.step([]predictor.Observation{player})

	title, table, _ := strings.Cut(w.String(), "\n")
	want := `time,id,mlreckon_life,class,x,y,z,facing,vx,vy,vz,field.pitch,field.health,field.weapon,field.qx,field.qy,field.qz,field.qw
0.000000,1,1,player,0.1,0,0,,,,,-5,100,3,,,,
0.000000,2,2,ball,0,0,0,,0,0,9,,,,0,0,0,1
0.050000,1,3,player,0.1,0,0,1.5,,,,-5,100,3,,,,
0.050000,2,4,ball,0,0,0,,0,0,9,,,,0,0,0,1
`
	if table != want || recorder.Dropped() > 0 {
		t.Errorf("got\n%swant\n%s", table, want)
	}
	if declared, ok, err := recording.Declared(strings.NewReader(title)); !ok || !reflect.DeepEqual(declared.Classes, arena(t).Classes) {
		t.Errorf("the title declares %v, with error %v", declared, err)
	}
}

func TestARecorderReportsAFailedWriter(t *testing.T) {
	r := newRig(t, plain())
	reader, w := io.Pipe()
	reader.CloseWithError(io.ErrShortWrite)
	recorder := r.sender.Record(w)
	r.run(5)
	if err := recorder.Close(); !errors.Is(err, io.ErrShortWrite) || recorder.Dropped() != 5 {
		t.Errorf("got error %v, with %d observations dropped", err, recorder.Dropped())
	}
}
