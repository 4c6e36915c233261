package entropy

import (
	"math/bits"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// Depth is how many ticks before the base a program can see.
const Depth = 6

// Used returns the bits of a history's Known that the coder reads: the base, the Depth-1 ticks
// before it, and the next known one. Histories of an entity that agree on them give the same record.
func Used(known uint64) uint64 {
	recent := lowestBit(known)<<Depth - 1
	return known&recent | lowestBit(known&^recent)
}

func lowestBit(v uint64) uint64 { return v & -v }

// A past finds the steps of an entity's numbers.
type past struct {
	ring  []int32
	turns []field.Turn
	lag   int32
	// at holds where each used row starts in the ring, newest first, and age their ticks before the base.
	at    [Depth + 1]int
	age   [Depth + 1]int32
	rows  int
	dense bool // the rows are of Depth+1 consecutive ticks
}

func (p *past) find(l *field.Layout, h *field.History) {
	skip := bits.TrailingZeros64(h.Known)
	known := Used(h.Known) >> skip
	base := h.Tick - uint32(skip) - 1
	p.ring = h.Ring
	p.turns = l.Turns
	p.lag = int32(skip + 1)
	p.dense = known == 1<<(Depth+1)-1
	p.age[1] = 0
	rows := 0
	for ; known != 0; known -= lowestBit(known) {
		age := bits.TrailingZeros64(known)
		p.at[rows] = int((base-uint32(age))%field.Window) * h.Stride
		p.age[rows] = int32(age)
		rows++
	}
	p.rows = rows
}

func (p *past) base() []int32 { return p.ring[p.at[0]:][:len(p.turns)] }

// quiet counts the rows before the base that equal it, up to the first that does not.
func (p *past) quiet() int {
	base := p.base()
	for n, at := range p.at[1:p.rows] {
		for i, v := range p.ring[at:][:len(base)] {
			if v != base[i] {
				return n
			}
		}
	}
	return p.rows - 1
}

// load gives at least the wanted values of a number's past.
func (p *past) load(v *[PastValues]int32, wanted uint8, number int, sign int32) {
	ring, turn, scale := p.ring[number:], p.turns[number], sign*p.lag
	newer := ring[p.at[0]]
	v[PastValue] = sign * newer
	steps := v[PastStep:PastBend]
	switch {
	case !p.dense:
		p.spread(steps, ring, turn, scale)
	case wanted <= PastStep+1:
		steps[0] = turn.Wrap(newer-ring[p.at[1]]) * scale
		return
	default:
		for i := range steps {
			older := ring[p.at[i+1]]
			steps[i] = turn.Wrap(newer-older) * scale
			newer = older
		}
	}
	bend := steps[0] - steps[1]
	v[PastBend] = bend
	v[PastStepSize] = abs(steps[0])
	v[PastBendSize] = abs(bend)
	v[PastRoughness] = abs(steps[1]-steps[2]) + abs(steps[2]-steps[3]) + abs(steps[3]-steps[4]) + abs(steps[4]-steps[5])
}

// spread gives the steps of a history with holes. A hole's ticks share the change across it,
// and ticks before the oldest row repeat the last step.
func (p *past) spread(steps, ring []int32, turn field.Turn, scale int32) {
	var step int32
	row := 0
	for i := range steps {
		if row+1 < p.rows && int(p.age[row]) == i {
			step = turn.Wrap(ring[p.at[row]]-ring[p.at[row+1]]) * scale / (p.age[row+1] - p.age[row])
			row++
		}
		steps[i] = step
	}
}
