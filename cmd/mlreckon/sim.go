package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/app/flags"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
)

func newSimCommand() *cobra.Command {
	var s app.Simulation
	var out output
	cmd := &cobra.Command{
		Use:   "sim [TRACE...]",
		Short: "Count the traffic and error of each predictor over a simulated link",
		Long: `Replay traces through the real sender and receiver, and count the bytes between them.

The baselines ` + strings.Join(predictor.Baselines(), ", ") + ` need no training.
Settings come from the models, or else from the traces, unless a flag says otherwise.

` + scoringHelp,
		Example: "  mlreckon sim logs/ --predictor delta,entropy --overlay 64 --latency 50ms --loss 2%\n  mlreckon sim logs/ --threshold 0.25,0.5,1 --latency 0,100ms --loss 2%",
		RunE: func(cmd *cobra.Command, paths []string) error {
			s.Paths = paths
			bar := newProgress(cmd.ErrOrStderr())
			result, err := s.Run(cmd.Context(), bar.report)
			bar.done()
			if err != nil {
				return err
			}
			return show(cmd, out, result, report.Simulation(result)...)
		},
	}
	scoringFlags(cmd, &s.Scoring)
	out.register(cmd)
	flags.Trial(cmd.Flags(), &s.Trial)
	cmd.Flags().StringVar(&s.Dump, "dump", "", "write what the receiver shows at each sample of one trace to this CSV `file`")
	cmd.Flags().StringVar(&s.Packets, "packets", "", "write each packet that one predictor sends, lost or not, as a line of this `file`: microseconds into the trace, and hexadecimal")
	flags.One(cmd.Flags(), &s.Overlay, flags.Count, "overlay", "play the tracks of all traces in one world, this many at a time")
	flags.One(cmd.Flags(), &s.Avatars, flags.Count, "avatars", "like --overlay, but cut long tracks so that there are this many to the end")
	cmd.MarkFlagsMutuallyExclusive("overlay", "avatars")
	return cmd
}
