package cluster

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/ingest/export"
	"github.com/mlreckon/mlreckon/trace"
)

const featureTables kind = "features"

// TableOptions set up [Features]. Zeros stand for the defaults of "mlreckon ingest".
type TableOptions struct {
	Out           string // a folder
	NPCFile, Map  string // the launcher reads the file
	Step          time.Duration
	ViewRadius    float64
	TeleportSpeed float64
	Phase         int
}

// A Table is a feature table in partitions. It is also the folder's manifest.
type Table struct {
	Outcome
	Samples    int             `json:"samples"`
	Rows       int             `json:"rows"`
	Settings   export.Settings `json:"settings"`
	Partitions []string        `json:"partitions"` // in file order; a trace with no rows has none
}

// Features writes the rows of "mlreckon ingest --out" as one Parquet file for each trace.
func Features(ctx context.Context, opts Options, t TableOptions) (*Table, error) {
	files, err := opts.files(ctx)
	if err != nil {
		return nil, err
	}
	out, err := openOutput(ctx, t.Out, featureTables, files)
	if err != nil {
		return nil, err
	}
	defer out.close(ctx)

	table, sawNPC := &Table{}, false
	if table.Settings, err = t.settings(ctx, opts.sources(files)); err != nil {
		return nil, err
	}
	table.Outcome, err = run(ctx, opts, out.stage, files, tableTask{table.Settings, opts.window()}, func(p partition) {
		table.Samples, table.Rows = table.Samples+p.Samples, table.Rows+p.Rows
		table.Settings.Synthetic = table.Settings.Synthetic || p.Synthetic
		if sawNPC = sawNPC || p.SawNPC; p.Rows > 0 {
			table.Partitions = append(table.Partitions, p.Name)
		}
	})
	if err != nil {
		return nil, err
	}
	if table.Rows == 0 {
		return nil, fmt.Errorf("no avatar moves for a whole step of %g s, so the table has no rows: try a shorter --step", table.Settings.Step)
	}
	if t.NPCFile != "" && !sawNPC {
		return nil, fmt.Errorf("%s: no NPC is ever in view: check --map, and that the NPCs are for these traces", t.NPCFile)
	}
	return table, publish(ctx, out, table.Partitions, table)
}

func (t TableOptions) settings(ctx context.Context, sources []trace.Source) (s export.Settings, err error) {
	if s.Map, err = ingest.MapNamed(t.Map); err != nil {
		return s, err
	}
	npcs, err := ingest.LoadNPCs(t.NPCFile, t.Map)
	if err != nil {
		return s, err
	}
	game, err := features.Survey(ctx, sources)
	if err != nil {
		return s, err
	}
	game.TeleportSpeed, game.ViewRadius = cmp.Or(t.TeleportSpeed, game.TeleportSpeed), cmp.Or(t.ViewRadius, game.ViewRadius)
	s.TableOptions, s.Synthetic, s.Phase = game.Table(cmp.Or(t.Step, time.Second).Seconds(), npcs), game.Synthetic, t.Phase
	_, err = export.NewWriter(io.Discard, export.Parquet, s) // refuses bad settings before a cluster is started
	return s, err
}

type tableTask struct {
	Settings export.Settings
	Window   trace.Window
}

// A partition is a file that a task wrote.
type partition struct {
	Name              string
	Samples, Rows     int
	Synthetic, SawNPC bool
}

func (t tableTask) do(ctx context.Context, stage folder, number int, tr *trace.Trace) (partition, error) {
	tr = tr.Cut(t.Window)
	t.Settings.Synthetic = t.Settings.Synthetic || tr.Synthetic
	p := partition{Name: featureTables.partition(number, string(export.Parquet)), Samples: tr.Samples(), Synthetic: tr.Synthetic}
	p.SawNPC = slices.ContainsFunc(t.Settings.NPCs, func(npc trace.NPC) bool { return comesNear(tr, npc, t.Settings.ViewRadius) })
	err := stage.write(ctx, p.Name, func(w io.Writer) error {
		table, err := export.NewWriter(w, export.Parquet, t.Settings)
		if err != nil {
			return err
		}
		if err := table.Add(ctx, tr); err != nil {
			return err
		}
		p.Rows = table.Rows()
		return table.Close()
	})
	return p, err
}

func comesNear(tr *trace.Trace, npc trace.NPC, radius float64) bool {
	at := trace.Vec{X: npc.X, Y: npc.Y}
	near := func(s trace.Sample) bool { return s.Pos.Sub(at).Flat().Norm2() <= radius*radius }
	return slices.ContainsFunc(tr.Tracks, func(track trace.Track) bool { return slices.ContainsFunc(track.Samples, near) })
}
