package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/study/animals"
)

func newAnimalsCommand() *cobra.Command {
	var (
		cfg animals.Config
		out output
	)
	cmd := &cobra.Command{
		Use:   "animals",
		Short: "Compare controllers for animal NPCs by how long they survive",
		Long: `Run seeded lives in a synthetic survival world, under the state machine (fsm)
and the model-predictive controller (mpc) of Villanova and Lopes, and under
mlreckon's planner. Lives start with hunger and sleep full, half or zero.`,
		Example: "  mlreckon study animals\n  mlreckon study animals --lives 2 --traces lives/",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := animals.Run(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			if cfg.Traces != "" {
				fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %d synthetic traces to %s\n", len(result.Rows)*cfg.Lives, cfg.Traces)
			}
			return show(cmd, out, result, report.Animals(result)...)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&cfg.Lives, "lives", 100, "lives for each controller and scenario")
	flags.Uint32Var(&cfg.Seed, "seed", 1, "seed of the food, the enemies and the animals' turns")
	flags.DurationVar(&cfg.Frame, "frame", 0, "time between decisions, 10ms to 125ms (default: as published)")
	flags.StringVar(&cfg.Traces, "traces", "", "write each life as a CSV trace into this `folder`")
	out.register(cmd)
	return cmd
}
