// Package reporting is the report command. It stands apart from package app so
// that the cluster command does not link the charts.
package reporting

import (
	"cmp"
	"context"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/report/page"
	"github.com/mlreckon/mlreckon/train"
)

// Run trains, and writes the page to a file. Typed holds the flags that t came from.
func Run(ctx context.Context, t *app.Training, typed []page.Flag, file string, progress app.Progress) (*train.Outcome, error) {
	// Find now what would otherwise fail after training.
	if t.Options.Holdout == 0 {
		return nil, page.ErrNoHoldout
	}
	if t.Folder != "" {
		if err := t.Folder.Writable(); err != nil {
			return nil, err
		}
	}
	if err := page.Writable(file); err != nil {
		return nil, err
	}
	outcome, err := t.Run(ctx, progress)
	if err != nil {
		return nil, err
	}
	p, err := page.Measure(ctx, outcome, progress)
	if err != nil {
		return nil, err
	}
	p.Command = page.Command{Traces: t.Paths, Flags: typed, Models: string(cmp.Or(t.Folder, app.DefaultFolder)), Saved: t.Folder != ""}
	if t.Folder != "" {
		if err := t.Folder.Save(outcome.Models); err != nil {
			return nil, err
		}
	}
	return outcome, whole.Write(file, p.Write)
}
