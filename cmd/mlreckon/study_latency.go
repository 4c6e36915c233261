package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/study/latency"
)

func newLatencyCommand() *cobra.Command {
	var (
		dir   string
		names []string
		seed  uint64
		out   output
	)
	cmd := &cobra.Command{
		Use:   "latency",
		Short: "Compare dead reckoning and MAADR as latency grows",
		Long: `Replay five synthetic paths at latencies of 0 to 300 ms, with two updates a
second, and test the differences between the predictors' errors. dr and untuned
maadr always run. --models adds every model in a folder, or --predictor those named.`,
		Example: "  mlreckon study latency\n  mlreckon study latency --predictor dr2,kinematic",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder := cmp.Or(app.Folder(dir), app.DefaultFolder)
			if dir != "" {
				all, err := folder.Names()
				switch {
				case err != nil:
					return err
				case len(all) == 0:
					return fmt.Errorf("%s: there is no model file in it", dir)
				case len(names) == 0:
					names = all
				}
			}
			others, err := folder.Load(names)
			if err != nil {
				return err
			}
			result, err := latency.Run(cmd.Context(), seed, others...)
			if err != nil {
				return err
			}
			return show(cmd, out, result, report.Latency(result)...)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&dir, "models", "", "`folder` of trained models to add")
	flags.StringSliceVar(&names, "predictor", nil, "`list` of baselines or trained models to add")
	flags.Uint64Var(&seed, "seed", 1, "seed of the random path")
	out.register(cmd)
	return cmd
}
