package table

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"regexp"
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

	powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
)

// Parse returns the finite number in cell. Up to 15 digits and their power of ten
// are both exact, so one division rounds as strconv does, at a third of its cost.
func (n *Numbers) Parse(cell []byte, line int) (float64, error) {
	digits, sign := cell, 1.0
	if len(digits) > 0 && digits[0] == '-' {
		digits, sign = digits[1:], -1
	}
	whole, mark := int64(0), -1
	for i, c := range digits {
		switch {
		case c-'0' <= 9:
			whole = whole*10 + int64(c-'0')
		case mark < 0 && (c == '.' || c == ','):
			mark = i
		default:
			return n.viaStrconv(cell, line)
		}
	}
	switch {
	case len(digits) == 0 || len(digits) >= len(powersOfTen) || mark == 0:
		return n.viaStrconv(cell, line)
	case mark < 0:
		return sign * float64(whole), nil
	case n.point == 0 || digits[mark] == ',':
		n.note(digits, mark, line)
	}
	return sign * float64(whole) / powersOfTen[len(digits)-1-mark], nil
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
// The user's mark is "point", "comma" or "".
func (n *Numbers) Check(mark string) error {
	const mend = "if it separates thousands, save the numbers without it"
	switch {
	case n.comma > 0 && n.point > 0:
		return Errorf(max(n.comma, n.point), "line %d has a decimal point and line %d a decimal comma: use one mark, and no thousands separators", n.point, n.comma)
	case n.comma > 0 && mark == "point":
		return Errorf(n.comma, "a number has a comma, but --decimal-mark is point: %s", mend)
	case n.point > 0 && mark == "comma":
		return Errorf(n.point, "a number has a point, but --decimal-mark is comma: %s", mend)
	case n.comma > 0 && !n.surelyComma && mark == "":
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
