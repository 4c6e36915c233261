package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/internal/flags"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/train"
)

// evaluation is what eval prints as JSON.
type evaluation struct {
	eval.Result
	InSample []string `json:"in_sample,omitempty"`
}

func newEvalCommand() *cobra.Command {
	var (
		s      scoring
		folder train.Folder
	)
	cmd := &cobra.Command{
		Use:     "eval [TRACE...]",
		Short:   "Score the two-phase models as their paper does",
		Long:    "Score the two-phase models as their paper does, beside dead reckoning and \"heading = facing\".\n\n" + scoringHelp,
		Example: "  mlreckon eval --hour 8\n  mlreckon eval test-logs/ --json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			models, err := cmp.Or(folder, train.DefaultFolder).TwoPhase()
			if err != nil {
				return err
			}
			selection, err := train.Choose(models, models[0].Training, paths, s.options, s.hour)
			if err != nil {
				return err
			}
			bar := newProgress(cmd.ErrOrStderr())
			result, err := eval.TwoPhase(cmd.Context(), bar.through("scoring", selection.Sources()), models, models[0].Training.Seed)
			bar.done()
			if err != nil {
				return selection.Explain(err)
			}
			tables := report.TwoPhase(result)
			for i := range tables {
				tables[i].Title += report.Caveat(false, selection.InSample())
			}
			return show(cmd, s.output, evaluation{result, selection.InSample()}, tables...)
		},
	}
	s.register(cmd)
	flags.Models(cmd.Flags(), &folder)
	return cmd
}
