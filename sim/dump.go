package sim

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/mlreckon/mlreckon/internal/csvcell"
	"github.com/mlreckon/mlreckon/trace"
)

// Dump writes, as CSV, what the receiver shows at each sample of a trace, under
// the trace's own times and ids. The position is empty until an avatar's first
// update arrives.
func (p *Plan) Dump(ctx context.Context, source trace.Source, w io.Writer) error {
	tr, err := source.Load(ctx)
	if err != nil {
		return err
	}
	// The writer keeps its first error, which Error reports below.
	out, replay := csv.NewWriter(w), NewReplay(tr)
	_ = out.Write([]string{"predictor", "time", "id", "x", "y", "z", "sent"})
	for _, m := range p.Models {
		opts := p.Options(m, p.Thresholds[0], p.latencies()[0])
		opts.Visit = func(s Shown) { _ = out.Write(dumpRow(m.Name, tr, s)) }
		if _, err := replay.Run(ctx, opts); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func dumpRow(name string, tr *trace.Trace, s Shown) []string {
	text := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	track := &tr.Tracks[s.Ref.Track]
	t := track.Samples[s.Ref.Index].T
	if perSecond := cmp.Or(tr.PerSecond, 1); perSecond != 1 {
		// Undo the rounding of the division that made seconds.
		if t *= perSecond; math.Abs(t-math.Round(t)) <= 1e-15*math.Abs(t) {
			t = math.Round(t)
		} else {
			t = trace.Significant(t, 15)
		}
	}
	row := []string{csvcell.Text(name), text(t), csvcell.Text(track.ID), "", "", "", "0"}
	if pos := s.Pose.Pos; s.Seen {
		row[3], row[4], row[5] = text(pos.X), text(pos.Y), text(pos.Z)
	}
	if s.Sent {
		row[6] = "1"
	}
	return row
}
