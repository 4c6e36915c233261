package main

import (
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/app/flags"
	"github.com/mlreckon/mlreckon/report"
)

// trainingFlags defines the flags of a command that trains.
func trainingFlags(cmd *cobra.Command, t *app.Training) {
	layoutFlags(cmd, &t.Layout)
	flags.Training(cmd.Flags(), &t.Options)
	cmd.Flags().StringVar(&t.NPCFile, "npcs", "", "`file` of NPCs: name, x, y, function")
	cmd.Flags().StringVar(&t.Map, "map", "", "`name` of the map that the NPCs' coordinates are on")
}

func allFlag(cmd *cobra.Command, all *bool) {
	cmd.Flags().BoolVar(all, "all", false, "also print the tables of every predictor")
}

// sayWrote notes where models were saved.
func sayWrote(cmd *cobra.Command, models int, folder app.Folder) {
	fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s to %s\n", english.Plural(models, "model", ""), folder)
}

func newTrainCommand() *cobra.Command {
	var t app.Training
	var out output
	var all bool
	cmd := &cobra.Command{
		Use:   "train [TRACE...]",
		Short: "Fit predictors to traces, and say which to use",
		Long: `Fit predictors to traces, tune baselines, and write one model file for each.
Then say which sends the fewest bytes, in whole packets, on the link of --latency, --jitter and --loss.

A TRACE is a file or a folder. With none, train uses hour 0 of the synthetic demo city.
The traces are split into a part to fit, a part to choose on, and a part held out for the summary.`,
		Example: "  mlreckon train\n  mlreckon train logs/ --model lead,path --threshold 0.5 --planar",
		RunE: func(cmd *cobra.Command, paths []string) error {
			t.Paths = paths
			bar := newProgress(cmd.ErrOrStderr())
			outcome, err := t.Train(cmd.Context(), bar.report)
			bar.done()
			if err != nil {
				return err
			}
			sayWrote(cmd, len(outcome.Models), t.Folder)
			return show(cmd, out, outcome, report.Training(outcome, string(t.Folder), all)...)
		},
	}
	trainingFlags(cmd, &t)
	out.register(cmd)
	allFlag(cmd, &all)
	cmd.Flags().StringVar((*string)(&t.Folder), "out", string(app.DefaultFolder), "`folder` for the model files")
	return cmd
}
