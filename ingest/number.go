package ingest

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"regexp"
	"strconv"

	"github.com/mlreckon/mlreckon/ingest/internal/delimited"
)

// numerals parses the numbers of one file, and notes which decimal marks they
// use, since "1,234" can be read only beside the others.
type numerals struct {
	point, comma int  // the first line with each mark, or 0
	surelyComma  bool // some comma cannot be a thousands separator
}

var (
	errNotNumber = errors.New("is not a number")
	errNotFinite = errors.New("is not a finite number")
	errGrouped   = errors.New("has thousands separators: save the numbers without them")

	decimalPattern = regexp.MustCompile(`^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$`)
	groupedPattern = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.,' \x{a0}\x{202f}]\d{3})+([.,]\d+)?$`)

	powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
)

// parse returns the finite number in cell.
func (n *numerals) parse(cell []byte, line int) (float64, error) {
	if v, point, ok := parseShort(cell); ok {
		if n.point == 0 && point {
			n.point = line
		}
		return v, nil
	}
	// Up to 15 digits and their power of ten are both exact, so one division
	// rounds as strconv does, at a third of its cost.
	digits := cell
	if len(digits) > 0 && digits[0] == '-' {
		digits = digits[1:]
	}
	var whole int64
	mark := -1
	for i, c := range digits {
		switch {
		case c-'0' <= 9:
			whole = whole*10 + int64(c-'0')
		case mark < 0 && (c == '.' || c == ','):
			mark = i
		default:
			return n.parseSlowly(cell, line)
		}
	}
	if len(digits) == 0 || len(digits) >= len(powersOfTen) || mark == 0 {
		return n.parseSlowly(cell, line)
	}
	v := float64(whole)
	if mark > 0 {
		v /= powersOfTen[len(digits)-1-mark]
		n.note(digits, mark, line)
	}
	if len(digits) < len(cell) {
		v = -v
	}
	return v, nil
}

// parseShort reads a sign and up to eight digits and points, all at once in a
// word. Cells differ in length at random, so a loop over their bytes would
// mostly wait on mispredicted branches. It needs nine bytes of capacity.
func parseShort(cell []byte) (v float64, point, ok bool) {
	const ones = 0x0101010101010101
	if len(cell) == 0 || cap(cell) < 9 {
		return 0, false, false
	}
	minus := 0
	if cell[0] == '-' {
		minus = 1
	}
	size := len(cell) - minus
	if uint(size-1) >= 8 {
		return 0, false, false
	}
	// The last byte goes to the top, and the bytes under the first become zeros.
	word := (binary.LittleEndian.Uint64(cell[minus:minus+8]) ^ '0'*ones) << (64 - 8*size)
	decimals := 0
	if at := delimited.FirstByte(word, '.'^'0'); at < 8 {
		before := uint64(1)<<(8*at) - 1
		word, decimals, point = word&(^before<<8)|word&before<<8, 7-at, true
	}
	if (word|(word+0x76*ones))&(0x80*ones) != 0 || point && size == 1 {
		return 0, false, false
	}
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	v = float64(uint32(word*10000+word>>32)) / powersOfTen[decimals]
	return math.Float64frombits(math.Float64bits(v) | uint64(minus)<<63), point, true
}

func (n *numerals) parseSlowly(cell []byte, line int) (float64, error) {
	text := cell
	if bytes.ContainsAny(text, ",\t\u00a0−_xX") { // more than strconv reads, or less than it would
		text = bytes.Replace(bytes.TrimSpace(text), []byte("−"), []byte("-"), 1)
		if !decimalPattern.Match(text) {
			return 0, whyNot(text)
		}
	}
	digits := bytes.TrimLeft(text, "+-")
	mark := bytes.IndexAny(digits, ".,")
	if mark >= 0 && digits[mark] == ',' {
		text = bytes.Replace(text, []byte(","), []byte("."), 1)
	}
	v, err := strconv.ParseFloat(string(text), 64)
	switch {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return 0, errNotFinite
	case err != nil:
		return 0, whyNot(text)
	case mark >= 0:
		n.note(digits, mark, line)
	}
	return v, nil
}

func whyNot(text []byte) error {
	if groupedPattern.Match(text) {
		return errGrouped
	}
	return errNotNumber
}

func (n *numerals) note(digits []byte, mark, line int) {
	switch {
	case digits[mark] == ',':
		n.noteComma(digits, mark, line)
	case n.point == 0:
		n.point = line
	}
}

func (n *numerals) noteComma(digits []byte, mark, line int) {
	n.comma = cmp.Or(n.comma, line)
	n.surelyComma = n.surelyComma || len(digits)-mark != 4 || mark == 0 || mark > 3 || digits[0] == '0'
}

// add takes in what was noted of later lines.
func (n *numerals) add(later numerals) {
	n.point, n.comma = cmp.Or(n.point, later.point), cmp.Or(n.comma, later.comma)
	n.surelyComma = n.surelyComma || later.surelyComma
}

// check reports whether a mark that was read as decimal may have grouped thousands.
func (n *numerals) check(mark string) error {
	const mend = "if it separates thousands, save the numbers without it"
	switch {
	case n.comma > 0 && n.point > 0:
		return errorAt(max(n.comma, n.point), "line %d has a decimal point and line %d a decimal comma: use one mark, and no thousands separators", n.point, n.comma)
	case n.comma > 0 && mark == "point":
		return errorAt(n.comma, "a number has a comma, but --decimal-mark is point: %s", mend)
	case n.point > 0 && mark == "comma":
		return errorAt(n.point, "a number has a point, but --decimal-mark is comma: %s", mend)
	case n.comma > 0 && !n.surelyComma && mark == "":
		return errorAt(n.comma, "a number has a comma before three digits: if that is its decimal mark, give --decimal-mark comma; %s", mend)
	}
	return nil
}

// isMissing reports whether cell is one of the ways that tools write no value.
func isMissing(cell []byte) bool {
	switch string(cell) {
	case "", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "?", `\N`:
		return true
	}
	return false
}
