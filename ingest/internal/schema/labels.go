package schema

import (
	"math"
	"slices"
	"strconv"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
)

// maxLabelBytes bounds the distinct texts of all columns together.
const maxLabelBytes = 64 << 20

// label keeps a text for [Labels.Number], which fills in the row's next value.
func (b *Batch) label(text []byte) float64 {
	b.labels.add(text)
	b.labelAt = append(b.labelAt, len(b.Values))
	return 0
}

// round keeps a whole number as it is. A recording numbers every life, which would soon use up the labels.
func (b *Batch) round(cell []byte) float64 {
	if startsLikeANumber(cell) { // a failed parse is slow
		if n, err := strconv.Atoi(string(cell)); err == nil && n == int(int32(n)) {
			return float64(n)
		}
	}
	return b.label(cell)
}

// Labels numbers the texts of each column in the order of the file. The nth is
// held as the label n + 0.5, which no discrete number can equal.
type Labels struct {
	columns []labelColumn // by place in a row's Values
	size    int
}

type labelColumn struct {
	texts []string
	index map[string]int
}

// Number puts labels in the Values of b, which is the file's next batch.
func (l *Labels) Number(b *Batch) error {
	for len(l.columns) < b.Width() {
		l.columns = append(l.columns, labelColumn{index: map[string]int{}})
	}
	for i, at := range b.labelAt {
		column := &l.columns[at%b.Width()]
		n, known := column.index[string(b.labels.At(i))]
		if !known {
			text := string(b.labels.At(i))
			l.size += max(len(text), 32)
			if l.size > maxLabelBytes {
				return table.Errorf(b.Lines[at/b.Width()], "more distinct rounds, classes and discrete texts than the limit of 2 million or %d MiB", maxLabelBytes>>20)
			}
			n = len(column.texts)
			column.index[text] = n
			column.texts = append(column.texts, text)
		}
		b.Values[at] = float64(n) + 0.5
	}
	return nil
}

// Class returns the class of row i, or "".
func (l *Labels) Class(r *Rows, i int) string {
	if label := r.Value(i, Class); label > 0 {
		return l.columns[slices.Index(r.stored, Class)].texts[int(label)]
	}
	return ""
}

// ToCodes turns the labels of each extra into the least positive numbers that its column does not hold.
func (l *Labels) ToCodes(r Rows) {
	for c := len(r.stored); c < len(l.columns); c++ {
		if l.columns[c].texts == nil {
			continue
		}
		taken := map[float64]bool{}
		for at := c; at < len(r.Values); at += r.Width() {
			if v := r.Values[at]; v == math.Trunc(v) {
				taken[v] = true
			}
		}
		var codes []float64
		for code := 1.0; len(codes) < len(l.columns[c].texts); code++ {
			if !taken[code] {
				codes = append(codes, code)
			}
		}
		for at := c; at < len(r.Values); at += r.Width() {
			if v := r.Values[at]; v > math.Trunc(v) {
				r.Values[at] = codes[int(v)]
			}
		}
	}
}
