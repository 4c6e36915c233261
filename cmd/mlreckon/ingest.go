package main

import (
	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/ingest/inventory"
	"github.com/mlreckon/mlreckon/internal/app/flags"
	"github.com/mlreckon/mlreckon/report"
)

func newIngestCommand() *cobra.Command {
	var (
		out  output
		opts inventory.Options
	)
	cmd := &cobra.Command{
		Use:   "ingest [TRACE...]",
		Short: "Say how traces are read and what they hold, and write their feature table",
		Long: `Say how traces are read and what they hold, and with --out write their feature table.

A TRACE is a file or a folder: CSV, TSV, JSON, Parquet, WoWPosition or a World of Warcraft
combat log, gzipped or not. With none, ingest uses the synthetic demo city.`,
		Example: `  mlreckon ingest logs/
  mlreckon ingest match.parquet --tick-rate 64
  mlreckon ingest Ironforge-1d.txt --npcs npcs.csv --map ironforge --hour 0 --out hour0.arff`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			bar := newProgress(cmd.ErrOrStderr())
			opts.Paths = paths
			opts.Progress = func(share float64) { bar.report("reading", share) }
			result, err := inventory.Run(cmd.Context(), opts)
			bar.done()
			if err != nil {
				return err
			}
			return show(cmd, out, result, report.Inventory(result)...)
		},
	}
	layoutFlags(cmd, &opts.Layout)
	out.register(cmd)
	fs := cmd.Flags()
	flags.One(fs, &opts.Window, flags.Hour, "hour", "use only this hour of each trace, counting from 0")
	fs.StringVar(&opts.Out, "out", "", "write the feature table to this `file`: .parquet, .arrow, .csv or .arff")
	flags.Table(fs, &opts.TableOptions)
	return cmd
}
