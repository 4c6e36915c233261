package animals

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/mlreckon/mlreckon/trace"
)

// traceTick is the time between the samples of a written life.
const traceTick = 5 * motionStep

// A traceLog is one life as CSV: the animal, and each enemy while it lives.
type traceLog struct{ bytes.Buffer }

func newTraceLog() *traceLog {
	l := &traceLog{}
	l.WriteString("time,id,x,y,z,facing\n")
	return l
}

// record adds everyone's position if a sample is due. A nil log records nothing.
func (l *traceLog) record(w *world) {
	if l == nil || w.moved%traceTick != 0 {
		return
	}
	l.row(w.moved, "animal", w.animal.pos, w.animal.facing)
	for _, e := range w.enemies {
		l.row(w.moved, "enemy-"+strconv.Itoa(e.number), e.pos, e.facing)
	}
}

func (l *traceLog) row(at time.Duration, id string, pos, facing trace.Vec) {
	fmt.Fprintf(l, "%.1f,%s,%.3f,%.3f,0,%.3f\n", at.Seconds(), id, pos.X, pos.Y, math.Atan2(facing.Y, facing.X))
}
