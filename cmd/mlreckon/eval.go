package main

import (
	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/app/flags"
	"github.com/mlreckon/mlreckon/report"
)

func newEvalCommand() *cobra.Command {
	var (
		s      app.Scoring
		out    output
		folder app.Folder
	)
	cmd := &cobra.Command{
		Use:     "eval [TRACE...]",
		Short:   "Score the two-phase models as their paper does",
		Long:    "Score the two-phase models as their paper does, beside dead reckoning and \"heading = facing\".\n\n" + scoringHelp,
		Example: "  mlreckon eval --hour 8\n  mlreckon eval test-logs/ --json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			s.Paths = paths
			bar := newProgress(cmd.ErrOrStderr())
			scores, err := s.Evaluate(cmd.Context(), folder, bar.report)
			bar.done()
			if err != nil {
				return err
			}
			tables := report.TwoPhase(scores.Result)
			for i := range tables {
				tables[i].Title += report.Caveat(false, scores.InSample)
			}
			return show(cmd, out, scores, tables...)
		},
	}
	scoringFlags(cmd, &s)
	out.register(cmd)
	flags.Models(cmd.Flags(), &folder)
	return cmd
}
