package main

import (
	"encoding/binary"
	"math"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// An entity's record is these words of 64 bits, and then its values. All but the id are floats.
const (
	idWord = iota
	classWord
	teleportedWord
	valuesWord // how many
	posWord
	velWord      = posWord + 3
	facingWord   = velWord + 3
	rotationWord = facingWord + 1
	recordWords  = rotationWord + 4
)

// observations holds one tick's records in Go's layout. The next tick reuses its memory.
type observations struct {
	list   []predictor.Observation
	values []float64
}

var observed observations

func (o *observations) read(records []byte) []predictor.Observation {
	o.list = o.list[:0]
	o.values = o.values[:0]
	word := func(i int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(records[8*i:])) }
	vec := func(i int) predictor.Vec { return predictor.Vec{X: word(i), Y: word(i + 1), Z: word(i + 2)} }
	for len(records) > 0 {
		first := len(o.values)
		values := int(word(valuesWord))
		for i := range values {
			o.values = append(o.values, word(recordWords+i))
		}
		o.list = append(o.list, predictor.Observation{
			ID: binary.LittleEndian.Uint64(records[8*idWord:]), Class: int(word(classWord)), Teleported: word(teleportedWord) != 0,
			Pos: vec(posWord), Vel: vec(velWord), Facing: word(facingWord), Values: o.values[first:],
			Rotation: struct{ X, Y, Z, W float64 }{word(rotationWord), word(rotationWord + 1), word(rotationWord + 2), word(rotationWord + 3)},
		})
		records = records[8*(recordWords+values):]
	}
	return o.list
}

func appendEntity(buf []byte, e *wire.Entity) ([]byte, error) {
	q := e.Rotation
	const teleported = 0 // a receiver does not draw it
	words := []float64{
		float64(e.Class), teleported, float64(len(e.Values)),
		e.Pos.X, e.Pos.Y, e.Pos.Z, e.Vel.X, e.Vel.Y, e.Vel.Z, e.Facing, q.X, q.Y, q.Z, q.W,
	}
	buf = binary.LittleEndian.AppendUint64(buf, e.ID)
	return binary.Append(buf, binary.LittleEndian, append(words, e.Values...))
}
