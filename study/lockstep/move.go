package lockstep

import (
	"encoding/binary"
	"math/rand/v2"
)

// groups is how many groups each player keeps its units in.
const groups = 10

// A move is the one order of the study's game: it sends a group of units to a point.
type move struct {
	serial uint32 // counts the player's moves
	group  uint8
	x, y   uint16 // in 65,536ths of the map's side
}

func randomMove(rng *rand.Rand, serial int) move {
	return move{uint32(serial), uint8(rng.IntN(groups)), uint16(rng.Uint32()), uint16(rng.Uint32())}
}

func (m move) order() (o Order) {
	binary.BigEndian.PutUint32(o[0:], m.serial)
	o[4] = m.group
	binary.BigEndian.PutUint16(o[5:], m.x)
	binary.BigEndian.PutUint16(o[7:], m.y)
	return o
}

func moveOf(o Order) move {
	return move{binary.BigEndian.Uint32(o[0:]), o[4], binary.BigEndian.Uint16(o[5:]), binary.BigEndian.Uint16(o[7:])}
}
