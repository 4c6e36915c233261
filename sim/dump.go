package sim

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/mlreckon/mlreckon/internal/csvcell"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/trace"
)

// Dump writes, as CSV, what the receiver shows at each sample of a trace, under
// the trace's own times and ids. The position is empty until an avatar's first
// update arrives. With snapshots, further columns hold the other fields.
func (p *Plan) Dump(ctx context.Context, source trace.Source, w io.Writer) error {
	tr, err := source.Load(ctx)
	if err != nil {
		return err
	}
	// The writer keeps its first error, which Error reports below.
	out := csv.NewWriter(w)
	replay := NewReplay(tr)
	columns := p.dumpColumns()
	header := []string{"predictor", "time", "id", "x", "y", "z", "sent"}
	for _, name := range columns {
		header = append(header, csvcell.Text(name))
	}
	_ = out.Write(header)
	for _, m := range p.Models {
		opts := p.Options(m, p.Thresholds[0], p.latencies()[0])
		opts.Visit = func(s Shown) {
			_ = out.Write(append(dumpRow(m.Name, tr, s), fieldCells(columns, opts.Config.Classes, s.Entity)...))
		}
		if _, err := replay.Run(ctx, opts); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func dumpRow(name string, tr *trace.Trace, s Shown) []string {
	track := &tr.Tracks[s.Ref.Track]
	t := track.Samples[s.Ref.Index].T
	if perSecond := cmp.Or(tr.PerSecond, 1); perSecond != 1 {
		// Undo the rounding of the division that made seconds.
		t *= perSecond
		if math.Abs(t-math.Round(t)) <= 1e-15*math.Abs(t) {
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

func text(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// dumpedAs returns the dump's columns for a field, beyond the position.
func dumpedAs(f predictor.Field) []string {
	switch f.Name {
	case field.VelName:
		return []string{"vx", "vy", "vz"}
	case field.FacingName:
		return []string{f.Name}
	}
	return f.Columns()
}

func (p *Plan) dumpColumns() (columns []string) {
	if !slices.ContainsFunc(p.Models, (*predictor.Model).Snapshots) {
		return nil
	}
	for _, class := range p.classes() {
		for _, f := range class.Fields {
			columns = append(columns, slices.DeleteFunc(dumpedAs(f), func(name string) bool { return slices.Contains(columns, name) })...)
		}
	}
	return columns
}

func fieldCells(columns []string, classes []predictor.Class, e *wire.Entity) []string {
	cells := make([]string, len(columns))
	if e == nil {
		return cells
	}
	rest := e.Values
	for _, f := range classes[e.Class].Fields {
		values := rest
		switch f.Name {
		case field.PosName:
		case field.VelName:
			values = []float64{e.Vel.X, e.Vel.Y, e.Vel.Z}
		case field.FacingName:
			values = []float64{e.Facing}
		case field.RotationName:
			values = []float64{e.Rotation.X, e.Rotation.Y, e.Rotation.Z, e.Rotation.W}
		default:
			rest = rest[f.Kind.Values():]
		}
		for i, name := range dumpedAs(f) {
			cells[slices.Index(columns, name)] = text(values[i])
		}
	}
	return cells
}

// WritePackets writes each packet that the sender of the plan's first model makes on a trace, even
// if the link then loses it, as a line of the time it was sent in microseconds and its bytes in hexadecimal.
func (p *Plan) WritePackets(ctx context.Context, source trace.Source, w io.Writer) error {
	tr, err := source.Load(ctx)
	if err != nil {
		return err
	}
	// The writer keeps its first error, which Flush reports.
	out := bufio.NewWriter(w)
	opts := p.Options(p.Models[0], p.Thresholds[0], p.latencies()[0])
	opts.Packet = func(now time.Duration, packet []byte) { fmt.Fprintf(out, "%d %x\n", now.Microseconds(), packet) }
	_, err = NewReplay(tr).Run(ctx, opts)
	return cmp.Or(err, out.Flush())
}
