// Package app is what each command does: it finds the inputs, settles the
// settings, and calls the packages that do the work. Flags and printing are in cmd.
package app

import (
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/trace"
)

// A Progress is told what share of each stage of a command is done.
type Progress func(stage string, share float64)

// through returns sources that report a stage's progress as they are loaded.
func (p Progress) through(stage string, sources []trace.Source) []trace.Source {
	watched := slices.Clone(sources)
	for i, source := range sources {
		watched[i].Load = func(ctx context.Context) (*trace.Trace, error) {
			p(stage, float64(i)/float64(len(sources)))
			return source.Load(ctx)
		}
	}
	return watched
}
