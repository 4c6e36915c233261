package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/app/reporting"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/report/page"
)

func newReportCommand() *cobra.Command {
	var t app.Training
	var file string
	var typed []page.Flag
	cmd := &cobra.Command{
		Use:   "report [TRACE...]",
		Short: "Train, simulate, and write a page that says which predictor to use",
		Long: `Split the traces, train every predictor, simulate the held-out part, and write one HTML page that works offline.

A TRACE is a file or a folder. With none, report uses hour 0 of the synthetic demo city.`,
		Example: "  mlreckon report\n  mlreckon report logs/ --threshold 0.5 --out saving.html --save-models mlreckon-models",
		RunE: func(cmd *cobra.Command, paths []string) error {
			t.Paths = paths
			bar := newProgress(cmd.ErrOrStderr())
			outcome, err := reporting.Run(cmd.Context(), &t, typed, file, bar.report)
			bar.done()
			if err != nil {
				return err
			}
			if t.Folder != "" {
				sayWrote(cmd, len(outcome.Models), t.Folder)
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "wrote", file)
			return report.Print(cmd.OutOrStdout(), report.Training(outcome, string(t.Folder), false)...)
		},
	}
	trainingFlags(cmd, &t)
	cmd.Flags().VisitAll(func(f *pflag.Flag) { f.Value = &recordedFlag{f.Value, f.Name, &typed} })
	cmd.Flags().Lookup("holdout").Usage = "share of the data held out for the report"
	cmd.Flags().StringVar(&file, "out", "mlreckon-report.html", "`file` for the page")
	cmd.Flags().StringVar((*string)(&t.Folder), "save-models", "", "also write the model files into this `folder`, as train does")
	return cmd
}

// A recordedFlag keeps what was typed for it, so that the page can repeat the command.
type recordedFlag struct {
	pflag.Value
	name  string
	typed *[]page.Flag
}

func (f *recordedFlag) Set(text string) error {
	*f.typed = append(*f.typed, page.Flag{Name: f.name, Value: text})
	return f.Value.Set(text)
}
