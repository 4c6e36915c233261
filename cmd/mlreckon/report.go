package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/report/page"
	"github.com/mlreckon/mlreckon/train"
)

type reportCommand struct {
	training
	out    string
	folder train.Folder // empty unless the models are to be saved
}

func newReportCommand() *cobra.Command {
	var c reportCommand
	cmd := &cobra.Command{
		Use:   "report [TRACE...]",
		Short: "Train, simulate, and write a page that says which predictor to use",
		Long: `Split the traces, train every predictor, simulate the held-out part, and write one HTML page that works offline.

A TRACE is a file or a folder. With none, report uses hour 0 of the synthetic demo city.`,
		Example: "  mlreckon report\n  mlreckon report logs/ --threshold 0.5 --out saving.html --save-models mlreckon-models",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := c.check(); err != nil {
				return err
			}
			bar := newProgress(cmd.ErrOrStderr())
			outcome, err := c.write(cmd, paths, bar)
			bar.done()
			if err != nil {
				return err
			}
			if c.folder != "" {
				fmt.Fprintf(cmd.ErrOrStderr(), "wrote %d models to %s\n", len(outcome.Models), c.folder)
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "wrote", c.out)
			return report.Print(cmd.OutOrStdout(), report.Training(outcome)...)
		},
	}
	c.register(cmd)
	cmd.Flags().Lookup("holdout").Usage = "share of the data held out for the report"
	cmd.Flags().StringVar(&c.out, "out", "mlreckon-report.html", "`file` for the page")
	cmd.Flags().StringVar((*string)(&c.folder), "save-models", "", "also write the model files into this `folder`, as train does")
	return cmd
}

// check finds before training what would otherwise fail after it.
func (c *reportCommand) check() error {
	if c.options.Holdout == 0 {
		return page.ErrNoHoldout
	}
	if c.folder != "" {
		if err := c.folder.Writable(); err != nil {
			return err
		}
	}
	return page.Writable(c.out)
}

func (c *reportCommand) write(cmd *cobra.Command, paths []string, bar *progress) (*train.Outcome, error) {
	outcome, err := c.run(cmd, paths, bar)
	if err != nil {
		return nil, err
	}
	p, err := page.Measure(cmd.Context(), outcome, bar.report)
	if err != nil {
		return nil, err
	}
	if c.folder != "" {
		if err := c.folder.Save(outcome.Models); err != nil {
			return nil, err
		}
	}
	return outcome, whole.Write(c.out, p.Write)
}
