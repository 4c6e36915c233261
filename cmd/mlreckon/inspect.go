package main

import (
	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
)

func newInspectCommand() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use:     "inspect MODEL",
		Short:   "Check a model file, and say what it was trained for and on",
		Example: "  mlreckon inspect mlreckon-models/path" + predictor.FileExt,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := predictor.Load(args[0])
			if err != nil {
				return err
			}
			inspection, tables := report.Inspect(m)
			return show(cmd, out, inspection, tables...)
		},
	}
	out.register(cmd)
	return cmd
}
