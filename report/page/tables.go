package page

import (
	"fmt"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
)

// costTable sets side by side what a player sees with each featured predictor.
func (p *Page) costTable(title string, results []sim.Result) report.Table {
	t := report.Table{Title: p.caption(title), Header: append([]string{"Measure"}, p.featured()...)}
	add := func(m measure, ofPosition bool) {
		row := []string{m.String()}
		for _, name := range p.featured() {
			if r := resultOf(results, name); ofPosition && r.Snapshots && !p.hasPosition() {
				row = append(row, "–")
			} else {
				row = append(row, rounded(m.of(r)))
			}
		}
		t.Add(row...)
	}
	for _, m := range []measure{meanError, p99Error, viewDelay, pops, stalls} {
		add(m, true)
	}
	add(payloadRate, false)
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

func (p *Page) hasPosition() bool { return slices.Contains(p.fieldNames(), field.PosName) }

func (p *Page) costTables() []report.Table {
	title := "On a perfect link"
	if ms := 1000 * p.outcome.Training.Latency; ms > 0 {
		title = "With " + report.Number(ms) + " ms of latency each way"
	}
	tables := []report.Table{p.costTable(title, p.outcome.Summary.Results)}
	for _, t := range p.sweeps.poor {
		title := fmt.Sprintf("With %d ± %d ms each way and %g%% loss", poorLink.Latency.Milliseconds(), poorLink.Jitter.Milliseconds(), 100*poorLink.Loss)
		tables = append(tables, p.costTable(title, t.Results))
	}
	return tables
}

// rateTable gives what the simulator's own tables leave out.
func (p *Page) rateTable() report.Table {
	t := report.Table{
		Title:  p.caption("Traffic to one client"),
		Header: []string{"Predictor", payloadRate.String(), wireRate.String(), "Payload over dr's at equal error"},
	}
	for _, r := range p.outcome.Summary.Results {
		equal := "–"
		if ratio := p.atEqualError(r).Value; ratio > 0 {
			equal = fmt.Sprintf("%.3f", ratio)
		}
		t.Add(r.Predictor, report.Number(r.PayloadKbps), report.Number(r.WireKbps), equal)
	}
	return t
}

func (p *Page) sweepTable(title string, points []point, measures ...measure) report.Table {
	t := report.Table{Title: p.caption(title), Header: []string{"Predictor", "Setting"}}
	for _, m := range measures {
		t.Header = append(t.Header, m.String())
	}
	t.Header = append(t.Header, "Messages")
	for _, at := range slices.Concat(p.byPredictor(points)...) {
		row := []string{at.Predictor, at.setting}
		for _, m := range measures {
			row = append(row, report.Number(m.of(at.Result)))
		}
		t.Add(append(row, report.Count(at.Messages))...)
	}
	return t
}

// A bitRow is one use of the payload, for each coder of snapshots.
type bitRow struct {
	Name  string
	Field bool // or else the name is the page's own
	Cells []bitCell
}

type bitCell struct {
	Predictor string
	Bits      float64 // a second, for each avatar
	Percent   float64 // of the largest payload
}

// bitRows returns a row for each field and for each other use of the payload, and then the simulated total.
func (p *Page) bitRows() (rows []bitRow) {
	names := p.fieldNames()
	var most float64
	for _, b := range p.bits {
		most = max(most, b.simulated.BitsPerAvatarSecond)
	}
	add := func(name string, isField bool, bits func(*fieldBits) float64) {
		row := bitRow{Name: name, Field: isField}
		for _, b := range p.bits {
			cell := bitCell{Predictor: b.simulated.Predictor}
			if r := b.simulated; r.BitsPerAvatarSecond > 0 {
				cell.Bits = bits(&b) / float64(8*r.PayloadBytes) * r.BitsPerAvatarSecond
				cell.Percent = 100 * cell.Bits / most
			}
			row.Cells = append(row.Cells, cell)
		}
		rows = append(rows, row)
	}
	for _, name := range names {
		add(name, true, func(b *fieldBits) float64 { return b.fields[name] })
	}
	add("Saying whether anything changed", false, func(b *fieldBits) float64 { return b.unchanged })
	add("Whole values after a spawn or teleport", false, func(b *fieldBits) float64 { return b.whole })
	add("Framing: ids, removals and padding", false, func(b *fieldBits) float64 { return b.framing(names) })
	add("Simulated payload", false, func(b *fieldBits) float64 { return float64(8 * b.simulated.PayloadBytes) })
	return rows
}
