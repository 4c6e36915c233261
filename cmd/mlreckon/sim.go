package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/flags"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/train"
)

type simCommand struct {
	scoring
	trial train.Trial
	dump  string
}

func newSimCommand() *cobra.Command {
	var c simCommand
	cmd := &cobra.Command{
		Use:   "sim [TRACE...]",
		Short: "Count the traffic and error of each predictor over a simulated link",
		Long: `Replay traces through the real sender and receiver, and count the bytes between them.

The baselines snapshot, hold, dr, dr2, kinematic, maadr and ant need no training.
Settings come from the models, or else from the traces, unless a flag says otherwise.

` + scoringHelp,
		Example: "  mlreckon sim --predictor dr,path\n  mlreckon sim logs/ --threshold 0.25,0.5,1 --latency 0,100ms --loss 2%",
		RunE: func(cmd *cobra.Command, paths []string) error {
			bar := newProgress(cmd.ErrOrStderr())
			result, err := c.run(cmd.Context(), paths, bar)
			bar.done()
			if err != nil {
				return err
			}
			return show(cmd, c.output, result, report.Simulation(result)...)
		},
	}
	c.register(cmd)
	flags.Trial(cmd.Flags(), &c.trial)
	cmd.Flags().StringVar(&c.dump, "dump", "", "write what the receiver shows at each sample of one trace to this CSV `file`")
	return cmd
}

func (c *simCommand) run(ctx context.Context, paths []string, bar *progress) (*sim.Report, error) {
	models, training, err := c.trial.Models(len(paths) == 0)
	if err != nil {
		return nil, err
	}
	selection, err := train.Choose(models, training, paths, c.options, c.hour)
	if err != nil {
		return nil, err
	}
	sources := selection.Sources()
	plan, err := c.trial.Plan(ctx, models, training, sources)
	if err != nil {
		return nil, selection.Explain(err)
	}
	if c.dump != "" {
		if err := plan.CanDump(sources, c.dump); err != nil {
			return nil, err
		}
	}
	result, err := plan.Run(ctx, bar.through("simulating", sources))
	if err != nil {
		return nil, selection.Explain(err)
	}
	result.InSample = selection.InSample()
	if c.dump != "" {
		err = whole.Write(c.dump, func(w io.Writer) error { return plan.Dump(ctx, sources[0], w) })
	}
	return result, err
}
