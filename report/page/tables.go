package page

import (
	"fmt"
	"slices"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
)

// measureTable starts a table with some columns of its own, and then one for each measure.
func (p *Page) measureTable(title string, columns []string, measures []measure) report.Table {
	t := report.Table{Title: p.caption(title), Header: columns}
	for _, m := range measures {
		t.Header = append(t.Header, m.String())
	}
	return t
}

// measured reports whether a result has a figure for a measure.
func (p *Page) measured(r sim.Result, m measure) bool {
	return !m.ofPosition || !r.Snapshots || !p.outcome.Summary.NoPosition
}

func (p *Page) cells(r sim.Result, measures []measure) []string {
	cells := slices.Repeat([]string{"–"}, len(measures))
	for i, m := range measures {
		if p.measured(r, m) {
			cells[i] = m.format(m.of(r))
		}
	}
	return cells
}

// costTable sets side by side what a player sees with each featured predictor.
func (p *Page) costTable() report.Table {
	measures := []measure{meanError, p99Error, viewDelay, pops, stalls}
	t := p.measureTable("What a player sees", []string{"Predictor"}, measures)
	for _, name := range p.featured() {
		t.Add(append([]string{name}, p.cells(p.outcome.Result(name), measures)...)...)
	}
	return t
}

// rankingTable has a row for every predictor.
func (p *Page) rankingTable(baseline string) report.Table {
	measures := []measure{wireRate, payloadRate, meanError, viewDelay, pops}
	t := p.measureTable("Every predictor", []string{"Predictor", "Whole packets over " + baseline + "'s", "Messages over dr's"}, measures)
	for _, r := range p.listed() {
		ratios := []string{r.Predictor, fmt.Sprintf("%.3f", p.advice.Over(r).Value), fmt.Sprintf("%.3f", r.OverDR.Messages.Value)}
		t.Add(append(ratios, p.cells(r, measures)...)...)
	}
	return t
}

// sweepTable has a row for each point of some lines.
func (p *Page) sweepTable(title, setting string, lines [][]point, measures ...measure) report.Table {
	t := p.measureTable(title, []string{"Predictor", setting}, measures)
	for _, at := range slices.Concat(lines...) {
		t.Add(append([]string{at.Predictor, at.setting}, p.cells(at.Result, measures)...)...)
	}
	return t
}

// fieldNames returns the fields of snapshots, over all classes.
func (p *Page) fieldNames() (names []string) {
	for _, class := range p.outcome.Training.Classes {
		for _, f := range class.Fields {
			if !slices.Contains(names, f.Name) {
				names = append(names, f.Name)
			}
		}
	}
	return names
}

// A bitRow is one use of bits, for each coder of snapshots.
type bitRow struct {
	Name  string
	Field bool // or else the name is the page's own
	Cells []bitCell
}

type bitCell struct {
	Predictor string
	Bits      float64 // a second, for each avatar
	Percent   float64 // of the largest total
}

// bitRows returns a row for each field and for each other use of bits, and then the total.
func (p *Page) bitRows() (rows []bitRow) {
	var most float64
	for _, b := range p.bits {
		most = max(most, b.total())
	}
	if most == 0 {
		return nil
	}
	add := func(name string, isField bool, bits func(*fieldBits) float64) {
		row := bitRow{Name: name, Field: isField}
		for _, b := range p.bits {
			row.Cells = append(row.Cells, bitCell{b.predictor, bits(&b) / b.seconds, 100 * bits(&b) / most})
		}
		rows = append(rows, row)
	}
	for _, name := range p.fieldNames() {
		add(name, true, func(b *fieldBits) float64 { return b.fields[name] })
	}
	add("Saying whether anything changed", false, func(b *fieldBits) float64 { return b.unchanged })
	add("Whole values after a spawn or teleport", false, func(b *fieldBits) float64 { return b.whole })
	add("All of these", false, (*fieldBits).total)
	return rows
}
