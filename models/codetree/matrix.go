package codetree

import "github.com/mlreckon/mlreckon/internal/pace"

// A Matrix holds rows of inputs. Their order must be random, since the first rows serve as a sample.
// The zero value has no rows.
//
// They are kept in blocks, as one allocation of them all would take a paced fit some milliseconds.
type Matrix struct {
	rows, width int
	blocks      [][]int32
}

const blockRows = 256

// Resize gives the matrix a shape, and values that may be anything. It uses its old memory where that is enough.
func (m *Matrix) Resize(rows, width int, meter *pace.Meter) {
	m.rows = rows
	m.width = width
	for i := range (rows + blockRows - 1) / blockRows {
		if i == len(m.blocks) {
			m.blocks = append(m.blocks, nil)
		}
		if cap(m.blocks[i]) < blockRows*width {
			meter.Spend(3 * blockRows * width)
		}
		m.blocks[i] = resized(m.blocks[i], blockRows*width)
	}
}

// Row returns a row, which the caller may fill.
func (m *Matrix) Row(i int32) []int32 {
	return m.blocks[uint32(i)/blockRows][int(uint32(i)%blockRows)*m.width:][:m.width]
}
