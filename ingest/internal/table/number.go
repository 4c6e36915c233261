package table

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
)

// Numbers parses the numbers of one file, and notes which decimal marks they
// use, since "1,234" can be read only beside the others.
type Numbers struct {
	point, comma int  // the first line with each mark, or 0
	surelyComma  bool // some comma cannot be a thousands separator
}

// ErrNotNumber is worded to follow a mention of the cell, as all errors of [Numbers.Parse] are.
var ErrNotNumber = errors.New("is not a number")

var (
	decimalPattern = regexp.MustCompile(`^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$`)
	groupedPattern = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.,' \x{a0}\x{202f}]\d{3})+([.,]\d+)?$`)

	powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
)

// Parse returns the finite number in cell.
//
// It reads eight bytes at once, in a word. Cells differ in length at random, so a loop
// over their bytes would mostly wait on mispredicted branches. Up to 15 digits and their
// power of ten are both exact, so one division rounds as strconv does.
func (n *Numbers) Parse(cell []byte, line int) (float64, error) {
	const ones = 0x0101010101010101
	if uint(len(cell)-1) >= 15 || cap(cell)-len(cell) < 8 {
		return n.viaStrconv(cell, line)
	}
	minus := 0
	if cell[0] == '-' {
		minus = 1
	}
	whole, mark := uint64(0), -1
	for at := minus; at < len(cell); at += 8 {
		// The last byte goes to the top, and the bytes under the first become zeros.
		count := min(len(cell)-at, 8)
		word := (binary.LittleEndian.Uint64(cell[at:at+8]) ^ '0'*ones) << ((64 - 8*count) & 63)
		if others := (word | (word + 0x76*ones)) & (0x80 * ones); others != 0 {
			shift := bits.TrailingZeros64(others) & 56
			if others&(others-1) != 0 || mark >= 0 || byte(word>>shift)|2 != '.'^'0' { // ',' differs from '.' in that bit
				return n.viaStrconv(cell, line)
			}
			before := uint64(1)<<shift - 1
			word, mark = word&(^before<<8)|word&before<<8, at+count-8+shift/8
			count--
		}
		word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
		word = (word*100 + word>>16) & 0x0000ffff0000ffff
		whole = whole*powersOfTen[count&15] + uint64(uint32(word*10000+word>>32))
	}
	v := float64(int64(whole))
	switch {
	case mark == minus || len(cell) == minus:
		return n.viaStrconv(cell, line)
	case mark > 0:
		if v /= float64(int64(powersOfTen[(len(cell)-1-mark)&15])); n.point == 0 || cell[mark] == ',' {
			n.note(cell[minus:], mark-minus, line)
		}
	}
	return math.Float64frombits(math.Float64bits(v) | uint64(minus)<<63), nil
}

func (n *Numbers) viaStrconv(cell []byte, line int) (float64, error) {
	text, valid := cell, true
	if bytes.ContainsAny(cell, ",\t\u00a0−_xX") { // more than strconv reads, or less than it would
		cell = bytes.Replace(bytes.TrimSpace(cell), []byte("−"), []byte("-"), 1)
		text, valid = bytes.Replace(cell, []byte(","), []byte("."), 1), decimalPattern.Match(cell)
	}
	switch v, err := strconv.ParseFloat(string(text), 64); {
	case valid && (math.IsNaN(v) || math.IsInf(v, 0)):
		return 0, errors.New("is not a finite number")
	case valid && err == nil:
		digits := bytes.TrimLeft(cell, "+-")
		if mark := bytes.IndexAny(digits, ".,"); mark >= 0 {
			n.note(digits, mark, line)
		}
		return v, nil
	case groupedPattern.Match(cell):
		return 0, errors.New("has thousands separators: save the numbers without them")
	}
	return 0, ErrNotNumber
}

func (n *Numbers) note(digits []byte, mark, line int) {
	if digits[mark] == '.' {
		n.Add(Numbers{point: line})
	} else {
		n.Add(Numbers{comma: line, surelyComma: len(digits)-mark != 4 || mark == 0 || mark > 3 || digits[0] == '0'})
	}
}

// Add takes in what was noted of later lines.
func (n *Numbers) Add(later Numbers) {
	*n = Numbers{cmp.Or(n.point, later.point), cmp.Or(n.comma, later.comma), n.surelyComma || later.surelyComma}
}

// Check reports whether a mark that was read as decimal may have grouped thousands.
// The user's mark is "point", "comma" or "", and so is the one that a model remembers.
func (n *Numbers) Check(mark, remembered string) error {
	const mend = "if it separates thousands, save the numbers without it"
	switch {
	case n.comma > 0 && n.point > 0:
		return Errorf(max(n.comma, n.point), "%v has a decimal point and %v a decimal comma: use one mark, and no thousands separators", Line(n.point), Line(n.comma))
	case n.comma > 0 && mark == "point":
		return Errorf(n.comma, "a number has a comma, but --decimal-mark is point: %s", mend)
	case n.point > 0 && mark == "comma":
		return Errorf(n.point, "a number has a point, but --decimal-mark is comma: %s", mend)
	case n.comma > 0 && !n.surelyComma && mark == "" && remembered != "comma":
		return Errorf(n.comma, "a number has a comma before three digits: if that is its decimal mark, give --decimal-mark comma; %s", mend)
	}
	return nil
}

// IsMissing reports whether cell is one of the ways that tools write no value.
func IsMissing(cell []byte) bool {
	switch string(cell) {
	case "", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "?", `\N`:
		return true
	}
	return false
}

// newCells returns empty cells with the room that [Numbers.Parse] is fastest in.
func newCells(n int) [][]byte {
	cells := slices.Collect(slices.Chunk(make([]byte, 24*n), 24))
	for i := range cells {
		cells[i] = cells[i][:0]
	}
	return cells
}
