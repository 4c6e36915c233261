package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newStudyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "study latency|lockstep|animals",
		Short:   "Run one of the published experiments",
		Example: "  mlreckon study latency",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name a study: latency, lockstep or animals")
		},
	}
	cmd.AddCommand(newAnimalsCommand(), newLockstepCommand(), newLatencyCommand())
	return cmd
}
