package main

import (
	"flag"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/ingest"
)

// input is the flags that say how to read a trace's layout.
type input struct{ options ingest.Options }

func (in *input) register(cmd *cobra.Command) {
	var layout flag.FlagSet
	in.options.Flags(&layout)
	cmd.Flags().AddGoFlagSet(&layout)
}
