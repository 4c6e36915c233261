package page

import (
	"context"
	"math"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/delta"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const (
	// ackWait is how long, in seconds, a simulated client takes to acknowledge: half a frame.
	ackWait = 1.0 / 120
	// oldestBase is the most ticks back that a history reaches.
	oldestBase = 48
)

// fieldBits is where the payload of one coder of snapshots goes, in bits.
type fieldBits struct {
	simulated sim.Result
	fields    map[string]float64 // by name, over all classes
	unchanged float64            // in saying whether anything changed
	whole     float64            // in snapshots that have no acknowledged one to build on
}

// framing returns what the simulator counted beyond the coder's own bits: ids, removals and padding.
// It is never negative, though the sender drops a packet's last zeros, and uses delta where that is shorter.
func (b *fieldBits) framing(names []string) float64 {
	rest := 8*float64(b.simulated.PayloadBytes) - b.unchanged - b.whole
	for _, name := range names {
		rest -= b.fields[name]
	}
	return max(rest, 0)
}

// countBits codes the held-out part with each model, on the link of the outcome's summary.
func countBits(ctx context.Context, o *train.Outcome, models []*predictor.Model) ([]fieldBits, error) {
	t, cfg := o.Training, optionsFor(o.Plan(), models[0]).Config
	layouts, runs, err := train.Runs(ctx, cfg, o.HeldOut)
	if err != nil {
		return nil, err
	}
	period := snapshot.NewSchedule(trace.Duration(t.Tick), t.Rate).Period.Seconds()
	lag := int(math.Ceil((2*t.Latency + ackWait) / period))

	counts := make([]fieldBits, len(models))
	for i, m := range models {
		c := bitCounter{fieldBits: fieldBits{simulated: o.Result(m.Name), fields: make(map[string]float64)}}
		if params, ok := m.Params.(*snapshot.Params); ok {
			c.model = params.Entropy
		}
		for _, run := range runs {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			c.addRun(run.Class, layouts[run.Class], run.Numbers, lag)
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

// addRun counts an entity's unbroken snapshots, each acknowledged lag ticks later.
func (c *bitCounter) addRun(class int, l *field.Layout, numbers []int32, lag int) {
	h := field.History{Ring: make([]int32, field.Window*l.Width), Stride: l.Width}
	for tick := range len(numbers) / l.Width {
		h.Tick, h.Known = uint32(tick), (1<<min(tick, oldestBase)-1)>>(lag-1)<<(lag-1)
		row := h.Row(0, l.Width)
		switch copy(row, numbers[tick*l.Width:]); {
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
