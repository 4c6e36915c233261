package main

import (
	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/report"
)

// output is the --json flag.
type output struct{ json bool }

func (o *output) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON in place of tables")
}

// show prints a command's result, as JSON if that was asked for.
func show[Result any](cmd *cobra.Command, o output, result Result, tables ...report.Table) error {
	if o.json {
		return report.PrintJSON(cmd.OutOrStdout(), result)
	}
	return report.Print(cmd.OutOrStdout(), tables...)
}
