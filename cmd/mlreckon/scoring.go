package main

import (
	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/app/flags"
)

const scoringHelp = `A TRACE is a file or a folder. With none, the command reads what train read: --hour if
given, else hour 8 of the synthetic demo city, else the part that train held out.`

// scoringFlags defines the flags of a command that scores models on traces.
func scoringFlags(cmd *cobra.Command, s *app.Scoring) {
	layoutFlags(cmd, &s.Layout)
	flags.One(cmd.Flags(), &s.Window, flags.Hour, "hour", "use only this hour of each trace, counting from 0")
}
