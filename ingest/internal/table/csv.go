package table

import (
	"bytes"
	"strconv"
)

var delimiters = []struct {
	char   byte
	format string
}{{',', "CSV"}, {';', "CSV with semicolons"}, {'\t', "TSV"}, {'|', "CSV with bars"}}

// A heading is the line on which a delimited table starts, after any title.
type heading struct {
	line      int
	text      []byte
	delimiter byte
	format    string
	cells     []string
	isData    bool // the table has no header, and this is its first row
}

// findHeading returns the line and delimiter that give the most cells with a
// known name, looking no further than the first line of numbers.
func findHeading(head page, known func(name string) bool) heading {
	var best heading
	most := -1
	for number, line := range head.lines() {
		var here heading
		names, numbers := 0, 0
		for _, d := range delimiters {
			cells, err := splitCells(nil, line, d.char)
			if cells = trimEmpty(cells); err != nil || len(cells) == 0 {
				continue
			}
			h := heading{line: number, text: line, delimiter: d.char, format: d.format}
			k, n := h.take(cells, known)
			if here.cells == nil || k+n > names+numbers || k+n == names+numbers && len(cells) > len(here.cells) {
				here, names, numbers = h, k, n
			}
		}
		if here.isData = numbers >= 2 && numbers > names; here.isData {
			if most < 2 && len(best.cells) < len(here.cells) {
				return here
			}
			return best
		}
		if names > most || names == most && len(here.cells) > len(best.cells) {
			best, most = here, names
		}
		if most >= 4 {
			break
		}
	}
	return best
}

// take sets h's cells, and counts the known names and the numbers among them.
func (h *heading) take(cells [][]byte, known func(string) bool) (names, numbers int) {
	for _, cell := range cells {
		h.cells = append(h.cells, string(cell))
		if _, err := new(Numbers).Parse(cell, h.line); err == nil {
			numbers++
		} else if known(string(cell)) {
			names++
		}
	}
	return names, numbers
}

func trimEmpty(cells [][]byte) [][]byte {
	for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// split yields the rows of p that come after the header.
func (h heading) split(p page, use RowFunc) error {
	cells := make([][]byte, 0, len(h.cells)+1)
	for number, line := range p.lines() {
		if number < h.line || number == h.line && !h.isData {
			continue
		}
		var err error
		if cells, err = splitCells(cells[:0], line, h.delimiter); err != nil {
			return lineError{err, number}
		}
		switch filled := len(trimEmpty(cells)); {
		case filled == 0:
			continue
		case filled > len(h.cells) || len(cells) < len(h.cells):
			return Errorf(number, "the row has %d cells, but line %d has %d", len(cells), h.line, len(h.cells))
		}
		if err := use(number, cells); err != nil {
			return err
		}
	}
	return nil
}

// openDelimited recognises CSV, TSV and WoWPosition.
func (t *Table) openDelimited(text *pager, known func(string) bool) {
	h := findHeading(text.head, known)
	t.Format, t.Header, t.Line, t.Blocks = h.format, h.cells, h.line, text.blocks(h.split)
	if t.Numbered = h.isData; !t.Numbered {
		return
	}
	t.Header = nil
	for i := range h.cells {
		t.Header = append(t.Header, strconv.Itoa(i+1))
	}
	// WoWPosition shows in its comma and space or, once a spreadsheet has saved
	// it, in a clock that counts seconds from the year 1.
	first, _ := new(Numbers).Parse([]byte(h.cells[0]), h.line)
	t.Warcraft = len(h.cells) == 6 && (bytes.Count(h.text, []byte(", ")) == 5 || first > 6.2e10 && first < 6.7e10)
}
