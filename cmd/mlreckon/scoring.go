package main

import (
	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/flags"
	"github.com/mlreckon/mlreckon/trace"
)

// scoring is the flags of a command that scores models on traces.
type scoring struct {
	input
	output
	hour trace.Window
}

const scoringHelp = `A TRACE is a file or a folder. With none, the command reads what train read: --hour if
given, else hour 8 of the synthetic demo city, else the part that train held out.`

func (s *scoring) register(cmd *cobra.Command) {
	s.input.register(cmd)
	s.output.register(cmd)
	flags.One(cmd.Flags(), &s.hour, flags.Hour, "hour", "use only this hour of each trace, counting from 0")
}
