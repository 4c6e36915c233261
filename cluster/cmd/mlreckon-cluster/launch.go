package main

import (
	"flag"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/cluster"
	"github.com/mlreckon/mlreckon/internal/app/flags"
	"github.com/mlreckon/mlreckon/report"
)

// A launch is the flags that every pipeline has.
type launch struct {
	cluster.Options
	json, verbose bool
}

const launchHelp = `

A TRACE is a file or a folder, or a gs:// or s3:// file, folder or pattern.

The job runs on Beam's embedded Prism unless --runner says flink, spark or dataflow, or
--endpoint names a job server. Beam's other options, such as --environment_type,
--environment_config, --project and --region, mean what they do in any Beam program.`

func (l *launch) register(cmd *cobra.Command) {
	cmd.Long += launchHelp
	cmd.PreRunE = l.prepare

	fs := cmd.Flags()
	var layout flag.FlagSet
	l.Layout.Flags(&layout)
	fs.AddGoFlagSet(&layout)
	flags.One(fs, &l.Window, flags.Hour, "hour", "use only this hour of each trace, counting from 0")
	fs.BoolVar(&l.SkipBad, "skip-bad", false, "name each bad trace and go on without it")
	fs.BoolVar(&l.json, "json", false, "print JSON in place of text")
	fs.BoolVar(&l.verbose, "verbose", false, "show Beam's log")
	addBeamFlags(fs)
}

func (l *launch) prepare(cmd *cobra.Command, paths []string) (err error) {
	if !l.verbose {
		slog.SetDefault(slog.New(slog.DiscardHandler))
	}
	l.Paths = paths
	l.Runner, err = chooseRunner()
	if err != nil {
		return err
	}
	out, _ := cmd.Flags().GetString("out") // a command has only one of these
	scratch, _ := cmd.Flags().GetString("scratch")
	return checkShared(l.Runner, append([]string{out, scratch}, paths...)...)
}

// show prints a pipeline's result, and notes on how it came about.
func show[Result any](cmd *cobra.Command, l launch, o cluster.Outcome, result Result, tables ...report.Table) error {
	for _, fault := range o.Skipped {
		cmd.PrintErrln("skipped", fault)
	}
	cmd.PrintErrf("traces read: %d, skipped: %d, worker processes besides this one: %d\n", o.Files, len(o.Skipped), o.Workers)
	if l.json {
		return report.PrintJSON(cmd.OutOrStdout(), result)
	}
	return report.Print(cmd.OutOrStdout(), tables...)
}

// wrote describes an output folder.
func wrote(what string, files int, folder string, synthetic bool) report.Table {
	t := report.Table{Title: fmt.Sprintf("Wrote %s to %s (files: %d)", what, folder, files)}
	if synthetic {
		t.Notes = []string{"The data is synthetic."}
	}
	return t
}
