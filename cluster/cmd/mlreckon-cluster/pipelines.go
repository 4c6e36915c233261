package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/cluster"
	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/app/flags"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/train"
)

func newFeaturesCommand() *cobra.Command {
	var (
		l    launch
		opts cluster.TableOptions
	)
	cmd := &cobra.Command{
		Use:     "features TRACE... --out FOLDER",
		Short:   "Write the feature table as Parquet partitions",
		Long:    `Write the rows of "mlreckon ingest --out" as one Parquet file for each trace.`,
		Example: "  mlreckon-cluster features logs/ --out features/",
		RunE: func(cmd *cobra.Command, _ []string) error {
			table, err := cluster.Features(cmd.Context(), l.Options, opts)
			if err != nil {
				return err
			}
			what := fmt.Sprintf("%d rows from %d samples", table.Rows, table.Samples)
			summary := wrote(what, len(table.Partitions), opts.Out, table.Settings.Synthetic)
			summary.Notes = append(summary.Notes, fmt.Sprintf("Step %g s, view radius %g, teleport speed %g.",
				table.Settings.Step, table.Settings.ViewRadius, table.Settings.TeleportSpeed))
			return show(cmd, l, table.Outcome, table, summary)
		},
	}
	l.register(cmd)
	fs := cmd.Flags()
	fs.StringVar(&opts.Out, "out", "", "`folder` for the partitions, which replace those of an earlier run")
	flags.Table(fs, &opts.TableOptions)
	return cmd
}

func newSampleCommand() *cobra.Command {
	var (
		l    launch
		opts cluster.SampleOptions
	)
	cmd := &cobra.Command{
		Use:     "sample TRACE... --out FOLDER",
		Short:   "Draw a sample that one machine can train on",
		Long:    `Draw stretches of play at random, and write them as traces that "mlreckon train" reads with no flags.`,
		Example: "  mlreckon-cluster sample logs/ --tick-rate 64 --out sample/\n  mlreckon train sample/",
		RunE: func(cmd *cobra.Command, _ []string) error {
			draw, err := cluster.Sample(cmd.Context(), l.Options, opts)
			if err != nil {
				return err
			}
			what := fmt.Sprintf("%d of %d samples", draw.Kept, draw.Samples)
			return show(cmd, l, draw.Outcome, draw, wrote(what, len(draw.Excerpts), opts.Out, draw.Synthetic))
		},
	}
	l.register(cmd)
	fs := cmd.Flags()
	fs.StringVar(&opts.Out, "out", "", "`folder` for the sample, which replaces that of an earlier run")
	fs.IntVar(&opts.Limit, "samples", train.MaxSamples, "stop drawing once the sample has this many")
	fs.Uint64Var(&opts.Seed, "seed", 1, "seed of the draw")
	return cmd
}

func newSimCommand() *cobra.Command {
	var (
		l       launch
		trial   app.Trial
		scratch string
	)
	cmd := &cobra.Command{
		Use:     "sim TRACE...",
		Short:   "Sweep predictors, thresholds and latencies over every trace",
		Long:    `Run "mlreckon sim" on every trace, and print the same report.`,
		Example: "  mlreckon-cluster sim logs/ --threshold 0.25,0.5,1 --latency 0,100ms --json",
		RunE: func(cmd *cobra.Command, _ []string) error {
			scratch, err := chooseScratch(l.Runner, scratch)
			if err != nil {
				return err
			}
			result, outcome, err := cluster.Sweep(cmd.Context(), l.Options, trial, scratch)
			if err != nil {
				return err
			}
			return show(cmd, l, outcome, result, report.Simulation(result.Report)...)
		},
	}
	l.register(cmd)
	flags.Trial(cmd.Flags(), &trial)
	cmd.Flags().StringVar(&scratch, "scratch", "", "`folder` that the workers share with this process (default the temporary one, or on Dataflow --staging_location)")
	return cmd
}
