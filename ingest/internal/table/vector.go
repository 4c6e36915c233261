package table

import (
	"bytes"
	"slices"
)

// axes end the names of a vector's elements, as in pos.x.
const axes = "xyzw"

func startsLikeAVector[Text string | []byte](cell Text) bool {
	return len(cell) >= len("(1,2)") && (cell[0] == '(' || cell[0] == '[' || cell[0] == '<' || cell[0] == 'X' && cell[1] == '=')
}

// splitVector appends the elements of a cell such as "(1.5, 2, 3)", "[1.5 2 3]" or
// "X=1.5 Y=2 Z=3". For any other cell it appends none.
func splitVector(elements [][]byte, cell []byte) [][]byte {
	if !startsLikeAVector(cell) {
		return elements
	}
	cell = bytes.Trim(cell, "()[]<> ")
	separator := " "
	if bytes.Contains(cell, []byte(", ")) { // any other comma is then a decimal mark
		separator = ", "
	} else if bytes.IndexByte(cell, ',') >= 0 {
		separator = ","
	}
	for element := range bytes.SplitSeq(cell, []byte(separator)) {
		element = bytes.TrimLeft(element, "XYZW= ")
		if len(element) > 0 {
			elements = append(elements, element)
		}
	}
	return elements
}

// vectorIn returns the elements of a named cell that holds a vector, or nil. Whole
// numbers count only under a name such as "position", since "(7, 2)" may be an id.
func vectorIn(name string, cell []byte, known func(string) bool) [][]byte {
	elements := splitVector(nil, cell)
	isText := func(element []byte) bool { _, err := new(Numbers).Parse(element, 1); return err != nil }
	if len(elements) < 2 || len(elements) > len(axes) || slices.ContainsFunc(elements, isText) {
		return nil
	}
	if !bytes.Contains(cell, []byte(".")) && !known(name+".x") {
		return nil
	}
	return elements
}

// vectorWidths has, for each column of a delimited table, the number of elements in its vectors, or 0.
type vectorWidths []int

// findVectors looks at the first cell of each column that has a value. It returns nil if none is a vector.
func findVectors(header []string, rows Block, known func(string) bool) vectorWidths {
	widths := make(vectorWidths, len(header))
	seen := make([]bool, len(header))
	_ = rows(func(_ int, cells [][]byte) error { // a bad row is reported when it is read
		for i, name := range header {
			if !seen[i] && !IsMissing(cells[i]) {
				seen[i] = true
				widths[i] = len(vectorIn(name, cells[i], known))
			}
		}
		if !slices.Contains(seen, false) {
			return errStopped
		}
		return nil
	})
	if !slices.ContainsFunc(widths, func(width int) bool { return width > 0 }) {
		return nil
	}
	return widths
}

// header puts a name for each element in place of a vector's.
func (v vectorWidths) header(names []string) (spread []string) {
	for i, name := range names {
		if v[i] == 0 {
			spread = append(spread, name)
		}
		for _, axis := range axes[:v[i]] {
			spread = append(spread, name+"."+string(axis))
		}
	}
	return spread
}

// spread gives use a cell for each element. A cell with the wrong number of
// elements stands whole in place of the first, so that an error can quote it.
func (v vectorWidths) spread(use RowFunc) RowFunc {
	if v == nil {
		return use
	}
	var row [][]byte
	return func(line int, cells [][]byte) error {
		row = row[:0]
		for i, width := range v {
			start := len(row)
			if width > 0 {
				row = splitVector(row, cells[i])
			}
			if width == 0 || len(row) != start+width {
				row = append(row[:start], cells[i])
			}
			for len(row) < start+width {
				row = append(row, nil)
			}
		}
		return use(line, row)
	}
}
