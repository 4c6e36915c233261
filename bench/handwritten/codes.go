package handwritten

import (
	"math/bits"
	"slices"

	"github.com/mlreckon/mlreckon/internal/bitio"
)

// orders is how many Exp-Golomb orders tuning chooses among.
const orders = 20

// A code is the Exp-Golomb code of one place in the format.
type code struct {
	order uint
	// costs, while tuning, holds the bits that each order would have taken so far. It is otherwise nil.
	costs []int64
}

// golombWidth returns the bits of v's code after its leading zeros and its first one.
func golombWidth(v uint64, order uint) uint { return uint(bits.Len64(v+1<<order)) - 1 }

func (c *code) write(w *bitio.Writer, v uint64) {
	for order := range uint(len(c.costs)) {
		c.costs[order] += int64(2*golombWidth(v, order) - order + 1)
	}
	width := golombWidth(v, c.order)
	w.Wide(0, width-c.order)
	w.Bool(true)
	w.Wide(v+1<<c.order, width)
}

func (c *code) read(r *bitio.Reader) uint64 {
	width := c.order + r.Unary(63-c.order)
	return (1<<width | r.Bits(width)) - 1<<c.order
}

// writeChange writes one bit for no change, and otherwise a code too.
func (c *code) writeChange(w *bitio.Writer, change int32) {
	w.Bool(change != 0)
	if change != 0 {
		c.write(w, bitio.Zigzag(int64(change))-1)
	}
}

func (c *code) readChange(r *bitio.Reader) int32 {
	if !r.Bool() {
		return 0
	}
	return int32(bitio.Unzigzag(c.read(r) + 1))
}

// codes holds every code of a format.
type codes struct {
	removals, removalGap code
	unchanged            code
	spawns, spawnID      code
	// By class, and then by number.
	changes, spawned [][]code
}

func (c *codes) all() []*code {
	all := []*code{&c.removals, &c.removalGap, &c.unchanged, &c.spawns, &c.spawnID}
	for _, class := range slices.Concat(c.changes, c.spawned) {
		for n := range class {
			all = append(all, &class[n])
		}
	}
	return all
}

func (c *codes) startTuning() {
	for _, code := range c.all() {
		code.costs = make([]int64, orders)
	}
}

// finishTuning gives each code the order that would have taken the fewest bits.
func (c *codes) finishTuning() {
	for _, code := range c.all() {
		code.order = uint(slices.Index(code.costs, slices.Min(code.costs)))
		code.costs = nil
	}
}
