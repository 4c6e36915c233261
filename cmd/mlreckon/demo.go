package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/eval"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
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
				return writeCity(folder, cmd.ErrOrStderr())
			}
			bar := newProgress(cmd.ErrOrStderr())
			tables, err := demo(cmd.Context(), bar)
			bar.done()
			if err != nil {
				return err
			}
			return report.Print(cmd.OutOrStdout(), tables...)
		},
	}
	cmd.Flags().StringVar(&folder, "write", "", "only write the city into this `folder`, as WoWPosition and NPC files")
	return cmd
}

func demo(ctx context.Context, bar *progress) ([]report.Table, error) {
	opts := train.Options{Seed: 1, Holdout: train.DefaultHoldout, Progress: bar.report}
	sources, err := opts.Open(nil, ingest.Options{}, "", "")
	if err != nil {
		return nil, err
	}
	outcome, err := train.Run(ctx, sources, opts)
	if err != nil {
		return nil, err
	}
	test := bar.through("testing on hour 8", train.Select(nil, sources, trace.Hour(train.DemoTestHour)).Sources())
	hits, err := eval.TwoPhase(ctx, test, outcome.Models, opts.Seed)
	if err != nil {
		return nil, err
	}
	if outcome.Summary, err = outcome.Plan().Run(ctx, test); err != nil {
		return nil, err
	}
	return report.Demo(outcome, hits), nil
}

func writeCity(folder string, notes io.Writer) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	city, npcs := filepath.Join(folder, "synthetic-city.txt"), filepath.Join(folder, "synthetic-npcs.csv")
	err := whole.Write(city, func(cityW io.Writer) error {
		return whole.Write(npcs, func(npcW io.Writer) error { return data.WriteCity(cityW, npcW, data.CitySeed) })
	})
	if err == nil {
		fmt.Fprintf(notes, "wrote %s, and %s for --map ironforge\n", city, npcs)
	}
	return err
}
