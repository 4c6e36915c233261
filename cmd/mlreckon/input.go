package main

import (
	"flag"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/ingest"
)

// layoutFlags defines the flags that say how to read a trace.
func layoutFlags(cmd *cobra.Command, options *ingest.Options) {
	var layout flag.FlagSet
	options.Flags(&layout)
	cmd.Flags().AddGoFlagSet(&layout)
}
