package ingest

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/mlreckon/mlreckon/ingest/internal/delimited"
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
			cells, err := delimited.Split(nil, line, d.char)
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
		if _, err := new(numerals).parse(cell, h.line); err == nil {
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
func (h heading) split(p page, use rowFunc) error {
	cells := make([][]byte, 0, len(h.cells)+1)
	for number, line := range p.lines() {
		if number < h.line || number == h.line && !h.isData {
			continue
		}
		var err error
		if cells, err = delimited.Split(cells[:0], line, h.delimiter); err != nil {
			return lineError{number, err}
		}
		switch filled := len(trimEmpty(cells)); {
		case filled == 0:
			continue
		case filled > len(h.cells) || len(cells) < len(h.cells):
			return errorAt(number, "the row has %d cells, but line %d has %d", len(cells), h.line, len(h.cells))
		}
		if err := use(number, cells); err != nil {
			return err
		}
	}
	return nil
}

// openDelimited recognises CSV, TSV and WoWPosition.
func openDelimited(text *pager, head page, opts Options) (table, error) {
	chosen, err := opts.chosenColumns()
	if err != nil {
		return table{}, err
	}
	h := findHeading(head, func(name string) bool {
		return isKnownColumn(name) || slices.ContainsFunc(chosen[:], func(c string) bool { return c != "" && sameName(c, name) })
	})
	t := table{format: h.format, header: h.cells, headerLine: h.line, next: text.blocks(h.split)}
	switch {
	case !h.isData:
	case h.isWoWPosition() && chosen[roleTime] == "":
		t.format, t.header, t.warcraft = "WoWPosition", plainHeader, true
	case opts.Columns == "":
		return t, errorAt(h.line, "no header names the columns: add one, or number them, as in --columns time=1,id=2,x=3,y=4")
	default:
		t.header = nil
		for i := range h.cells {
			t.header = append(t.header, strconv.Itoa(i+1))
		}
	}
	return t, nil
}

// isWoWPosition knows the layout by its comma and space or, once a spreadsheet
// has saved it, by a clock that counts seconds from the year 1.
func (h heading) isWoWPosition() bool {
	if len(h.cells) != len(plainHeader) {
		return false
	}
	t, _ := strconv.ParseFloat(h.cells[0], 64)
	return bytes.Count(h.text, []byte(", ")) == len(plainHeader)-1 || t > 6.2e10 && t < 6.7e10
}
