package page

import (
	"context"
	"maps"
	"slices"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// oldestBase is the most ticks back that a history reaches.
const oldestBase = 48

// fieldBits is where the bits of one coder of snapshots go.
type fieldBits struct {
	predictor string
	seconds   float64            // of the snapshots that were coded, summed over the avatars
	fields    map[string]float64 // by name, over all classes
	unchanged float64            // in saying whether anything changed
	whole     float64            // in snapshots that have no earlier one to build on
}

func (b *fieldBits) total() float64 {
	sum := b.unchanged + b.whole
	for _, name := range slices.Sorted(maps.Keys(b.fields)) {
		sum += b.fields[name]
	}
	return sum
}

// countBits codes the held-out part with each model, each snapshot against those just before it.
func countBits(ctx context.Context, o *train.Outcome, models []*predictor.Model) ([]fieldBits, error) {
	if len(models) == 0 {
		return nil, nil
	}
	layouts, runs, err := train.Runs(ctx, optionsFor(o.Plan(), models[0]).Config, o.HeldOut)
	if err != nil {
		return nil, err
	}
	period := snapshot.NewSchedule(trace.Duration(o.Training.Tick), o.Training.Rate).Period.Seconds()

	counts := make([]fieldBits, len(models))
	for i, m := range models {
		c := bitCounter{fieldBits: fieldBits{predictor: m.Name, fields: make(map[string]float64)}}
		if params, ok := m.Params.(*snapshot.Params); ok {
			c.model = params.Entropy
		}
		for _, run := range runs {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			layout := layouts[run.Class]
			c.seconds += period * float64(len(run.Numbers)/layout.Width)
			c.addRun(run.Class, layout, run.Numbers)
		}
		counts[i] = c.fieldBits
	}
	return counts, nil
}

// A bitCounter codes snapshots as a sender does, and keeps only their sizes.
type bitCounter struct {
	fieldBits
	model *entropy.Model // nil for delta
	coder entropy.Coder
	buf   []byte
}

// addRun counts an entity's unbroken snapshots.
func (c *bitCounter) addRun(class int, l *field.Layout, numbers []int32) {
	h := field.History{Ring: make([]int32, field.Window*l.Width), Stride: l.Width}
	for tick := range len(numbers) / l.Width {
		earlier := min(tick, oldestBase)
		h.Tick = uint32(tick)
		h.Known = 1<<earlier - 1 // a bit for each
		row := h.Row(0, l.Width)
		copy(row, numbers[tick*l.Width:])
		switch {
		case h.Known == 0:
			c.whole += c.size(func(w *bitio.Writer) { delta.WriteWhole(w, l, row) })
		case c.model == nil:
			c.addDelta(l, &h, row)
		default:
			c.addEntropy(class, l, &h, row)
		}
	}
}

// addDelta codes each field alone. Its first bit says whether more follow.
func (c *bitCounter) addDelta(l *field.Layout, h *field.History, row []int32) {
	alone := *l
	for i, f := range l.Class.Fields {
		alone.Spans = l.Spans[i : i+1]
		c.fields[f.Name] += c.size(func(w *bitio.Writer) { delta.Write(w, &alone, h, row) }) - 1
		c.unchanged++
	}
}

func (c *bitCounter) addEntropy(class int, l *field.Layout, h *field.History, row []int32) {
	var costs [field.MaxWidth]int
	c.unchanged += float64(c.coder.AddCosts(costs[:l.Width], c.model, class, l, h, row)) / entropy.CostPerBit
	for i, span := range l.Spans {
		for _, cost := range costs[span.First:span.End] {
			c.fields[l.Class.Fields[i].Name] += float64(cost) / entropy.CostPerBit
		}
	}
}

func (c *bitCounter) size(write func(*bitio.Writer)) float64 {
	w := bitio.NewWriter(c.buf[:0])
	write(&w)
	bits := w.Len()
	c.buf = w.Finish()
	return float64(bits)
}
