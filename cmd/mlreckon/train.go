package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/flags"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/train"
)

// training is the flags of a command that trains.
type training struct {
	input
	options       train.Options
	npcs, mapName string
}

func (t *training) register(cmd *cobra.Command) {
	t.input.register(cmd)
	flags.Training(cmd.Flags(), &t.options)
	cmd.Flags().StringVar(&t.npcs, "npcs", "", "`file` of NPCs: name, x, y, function")
	cmd.Flags().StringVar(&t.mapName, "map", "", "`name` of the map that the NPCs' coordinates are on")
}

// run trains on the traces at paths, or on the demo city if there are none.
func (t *training) run(cmd *cobra.Command, paths []string, bar *progress) (*train.Outcome, error) {
	opts := t.options
	opts.Progress = bar.report
	sources, err := opts.Open(paths, t.input.options, t.npcs, t.mapName)
	if err != nil {
		return nil, err
	}
	return train.Run(cmd.Context(), sources, opts)
}

func newTrainCommand() *cobra.Command {
	var (
		t      training
		out    output
		folder train.Folder
	)
	cmd := &cobra.Command{
		Use:   "train [TRACE...]",
		Short: "Fit predictors to traces, and say which to use",
		Long: `Fit predictors to traces, tune the baselines, and write one model file for each.

A TRACE is a file or a folder. With none, train uses hour 0 of the synthetic demo city.
The traces are split into a part to fit, a part to choose on, and a part held out for the summary.`,
		Example: "  mlreckon train\n  mlreckon train logs/ --model lead,path --threshold 0.5 --planar",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := folder.Writable(); err != nil {
				return err
			}
			bar := newProgress(cmd.ErrOrStderr())
			outcome, err := t.run(cmd, paths, bar)
			bar.done()
			if err != nil {
				return err
			}
			if err := folder.Save(outcome.Models); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "wrote %d models to %s\n", len(outcome.Models), folder)
			return show(cmd, out, outcome, report.Training(outcome)...)
		},
	}
	t.register(cmd)
	out.register(cmd)
	cmd.Flags().StringVar((*string)(&folder), "out", string(train.DefaultFolder), "`folder` for the model files")
	return cmd
}
