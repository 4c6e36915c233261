package trace

import (
	"context"
	"fmt"
)

// A Source is a trace that has not been loaded yet.
type Source struct {
	Name string
	// Load returns the whole trace, which the caller must not change.
	// It may be called many times, from any goroutine.
	Load func(context.Context) (*Trace, error)
}

// Loaded returns a source for a trace that is already in memory.
func Loaded(tr *Trace) Source {
	return Source{Name: tr.Name, Load: func(context.Context) (*Trace, error) { return tr, nil }}
}

// Describe names one or more sources for a message: the first, and how many more.
func Describe(sources []Source) string {
	if len(sources) == 1 {
		return sources[0].Name
	}
	return fmt.Sprintf("%s and %d more", sources[0].Name, len(sources)-1)
}
