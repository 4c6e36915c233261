package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/report"
)

func newDemoCommand() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Train on a synthetic city, and show what the predictors save there",
		Long: `Train on the busy hour 0 of a synthetic city, and test on its quiet hour 8.
The demo writes nothing. Its figures show how mlreckon works, and say nothing of real players.`,
		Example: "  mlreckon demo\n  mlreckon demo --write city/",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if folder != "" {
				city, npcs, err := app.WriteCity(folder)
				if err == nil {
					fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s, and %s for --map ironforge\n", city, npcs)
				}
				return err
			}
			bar := newProgress(cmd.ErrOrStderr())
			outcome, hits, err := app.Demo(cmd.Context(), bar.report)
			bar.done()
			if err != nil {
				return err
			}
			return report.Print(cmd.OutOrStdout(), report.Demo(outcome, hits)...)
		},
	}
	cmd.Flags().StringVar(&folder, "write", "", "only write the city into this `folder`, as WoWPosition and NPC files")
	return cmd
}
