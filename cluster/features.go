package cluster

import (
	"context"
	"io"

	"github.com/mlreckon/mlreckon/ingest/export"
	"github.com/mlreckon/mlreckon/ingest/inventory"
	"github.com/mlreckon/mlreckon/trace"
)

const featureTables kind = "features"

// TableOptions set up [Features]. Zeros stand for the defaults of "mlreckon ingest".
type TableOptions struct {
	Out string // a folder
	inventory.TableOptions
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

	table := &Table{}
	covered := inventory.Area{}
	sources, err := opts.sources(ctx, files)
	if err != nil {
		return nil, err
	}
	_, table.Settings, err = t.Survey(ctx, sources)
	if err != nil {
		return nil, err
	}
	// Bad settings are refused before a cluster is started.
	if _, err := export.NewWriter(io.Discard, export.Parquet, table.Settings); err != nil {
		return nil, err
	}
	table.Outcome, err = run(ctx, opts, out.stage, files, tableTask{table.Settings, opts.window()}, func(p partition) {
		table.Samples += p.Samples
		table.Rows += p.Rows
		table.Settings.Synthetic = table.Settings.Synthetic || p.Synthetic
		covered.Add(p.Area)
		if p.Rows > 0 {
			table.Partitions = append(table.Partitions, p.Name)
		}
	})
	if err != nil {
		return nil, err
	}
	if table.Rows == 0 {
		return nil, inventory.NoRows(table.Settings)
	}
	if err := t.CheckNPCs(table.Settings, covered); err != nil {
		return nil, err
	}
	return table, publish(ctx, out, table.Partitions, table)
}

type tableTask struct {
	Settings export.Settings
	Window   trace.Window
}

// A partition is a file that a task wrote.
type partition struct {
	Name          string
	Samples, Rows int
	Synthetic     bool
	Area          inventory.Area
}

func (t tableTask) do(ctx context.Context, stage folder, at place, tr *trace.Trace) (partition, error) {
	tr = tr.Cut(t.Window)
	t.Settings.Synthetic = t.Settings.Synthetic || tr.Synthetic
	p := partition{Name: featureTables.partition(at, string(export.Parquet)), Samples: tr.Samples(), Synthetic: tr.Synthetic}
	p.Area = inventory.AreaOf(tr)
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
