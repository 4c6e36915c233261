package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/app/flags"
	"github.com/mlreckon/mlreckon/internal/app/live"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/train"
)

func newDemoCommand() *cobra.Command {
	var folder string
	var serve bool
	var port uint16
	var all bool
	adviceFlags := []string{"latency", "jitter", "loss", "avatars", "all"}
	scenario := train.Scenario{Avatars: app.DemoAvatars}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Train on a synthetic city, and show what the predictors save there",
		Long: `Train on the busy hour 0 of a synthetic city, and test on its quiet hour 8.
The demo writes nothing. Its figures show how mlreckon works, and say nothing of real players.`,
		Example: "  mlreckon demo\n  mlreckon demo --latency 100ms --avatars 10\n  mlreckon demo --serve\n  mlreckon demo --write city/",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if serve || cmd.Flags().Changed("port") {
				if i := slices.IndexFunc(adviceFlags, cmd.Flags().Changed); i >= 0 {
					return fmt.Errorf("the live page takes no --%s: set its latency and loss with the sliders on the page", adviceFlags[i])
				}
				return live.Serve(cmd.Context(), port, func(url string) {
					fmt.Fprintf(cmd.OutOrStdout(), "The synthetic city is live at %s\nPress Ctrl-C to stop.\n", url)
				})
			}
			if folder != "" {
				city, npcs, err := app.WriteCity(folder)
				if err == nil {
					fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s, and %s for --map ironforge\n", city, npcs)
				}
				return err
			}
			bar := newProgress(cmd.ErrOrStderr())
			outcome, hits, err := app.Demo(cmd.Context(), scenario, bar.report)
			bar.done()
			if err != nil {
				return err
			}
			return report.Print(cmd.OutOrStdout(), report.Demo(outcome, hits, all)...)
		},
	}
	flags.Scenario(cmd.Flags(), &scenario)
	allFlag(cmd, &all)
	cmd.Flags().StringVar(&folder, "write", "", "only write the city into this `folder`, as WoWPosition and NPC files")
	cmd.Flags().BoolVar(&serve, "serve", false, "only show the city live in a local page, with delta and online side by side")
	cmd.Flags().Uint16Var(&port, "port", 0, "serve that page on this `port` (default any free one)")
	cmd.MarkFlagsMutuallyExclusive("write", "serve")
	cmd.MarkFlagsMutuallyExclusive("write", "port")
	for _, name := range adviceFlags {
		cmd.MarkFlagsMutuallyExclusive(name, "write")
	}
	return cmd
}
