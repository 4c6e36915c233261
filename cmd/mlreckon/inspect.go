package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/modelfile"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
)

func newInspectCommand() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use:     "inspect MODEL",
		Short:   "Check a model file, and say what it was trained for and on",
		Example: "  mlreckon inspect mlreckon-models/path" + modelfile.Ext,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one model file, such as " + app.DefaultFolder.Path("path"))
			}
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
