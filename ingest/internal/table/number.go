package table

import (
	"bytes"
	"cmp"
	"errors"
	"math"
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
// It reads a [word] at a time. Up to 15 digits and their power of ten are both
// exact, so one division rounds as strconv does.
func (n *Numbers) Parse(cell []byte, line int) (float64, error) {
	if len(cell) == 0 || len(cell) > 15 || cap(cell)-len(cell) < 8 {
		return n.viaStrconv(cell, line)
	}
	minus := 0
	if cell[0] == '-' {
		minus = 1
	}
	whole := uint64(0)
	mark := -1 // the index of the decimal mark
	for at := minus; at < len(cell); at += 8 {
		count := min(len(cell)-at, 8)
		digits := loadWord(cell[at : at+8]).xor('0').keepFirst(count)
		if others := digits.overNine(); others != 0 {
			i := others.firstMark()
			if !others.hasOneMark() || mark >= 0 || !isDecimalMark(digits.byteAt(i)^'0') {
				return n.viaStrconv(cell, line)
			}
			digits = digits.without(i)
			mark = at + count - 8 + i
			count--
		}
		whole = whole*powersOfTen[count&15] + digits.decimal()
	}
	v := float64(int64(whole))
	switch {
	case mark == minus || len(cell) == minus:
		return n.viaStrconv(cell, line)
	case mark > 0:
		v /= float64(int64(powersOfTen[(len(cell)-1-mark)&15]))
		if n.point == 0 || cell[mark] == ',' {
			n.note(cell[minus:], mark-minus, line)
		}
	}
	return withSignBit(v, minus), nil
}

func isDecimalMark(b byte) bool { return b == '.' || b == ',' }

// withSignBit negates a positive v if bit is 1, with no branch to mispredict.
func withSignBit(v float64, bit int) float64 {
	return math.Float64frombits(math.Float64bits(v) | uint64(bit)<<63)
}

func (n *Numbers) viaStrconv(cell []byte, line int) (float64, error) {
	text := cell
	valid := true
	if bytes.ContainsAny(cell, ",\t\u00a0−_xX") { // strconv refuses some of these, and wrongly accepts the others
		cell = bytes.Replace(bytes.TrimSpace(cell), []byte("−"), []byte("-"), 1)
		text = bytes.Replace(cell, []byte(","), []byte("."), 1)
		valid = decimalPattern.Match(cell)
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
