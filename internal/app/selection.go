package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

// A Selection is the stretches of traces that some models are scored on. As its
// sources are loaded, it notes which models were made from any of them.
type Selection struct {
	models  []*predictor.Model
	sources []trace.Source

	mu       sync.Mutex
	inSample map[string]bool
	samples  int
	loads    int
	empty    error
}

// Select returns the same window of every source.
func Select(models []*predictor.Model, sources []trace.Source, w trace.Window) *Selection {
	s := &Selection{models: models, inSample: make(map[string]bool)}
	for _, source := range sources {
		s.add(source, w, nil)
	}
	return s
}

// reread selects from what a training run read: the given window of every file,
// or if that is zero, what was held out.
func reread(ctx context.Context, models []*predictor.Model, t *predictor.Training, w trace.Window, layout ingest.Options) (*Selection, error) {
	const advice = "cannot reread what the models were trained on, so name the traces to score"
	windows := func(file predictor.TrainingFile) []trace.Window {
		if w != (trace.Window{}) {
			return []trace.Window{w}
		}
		return file.HeldOut
	}
	var names []string
	for _, file := range t.Files {
		if len(windows(file)) > 0 {
			names = append(names, file.Name)
		}
	}
	sources, err := ingest.Sources(ctx, names, layout) // together, so that the worlds of a file share one reading
	if err != nil {
		return nil, fmt.Errorf("%s: %w", advice, err)
	}
	byName := map[string]trace.Source{}
	for _, source := range sources {
		byName[source.Name] = source
	}
	s := &Selection{models: models, inSample: make(map[string]bool)}
	for _, file := range t.Files {
		for _, window := range windows(file) {
			source, found := byName[file.Name]
			if !found {
				return nil, fmt.Errorf("%s: %s is no longer one trace", advice, file.Name)
			}
			s.add(source, window, &file.Fingerprint)
		}
	}
	if len(s.sources) == 0 {
		return nil, errors.New("training held nothing out, so name the traces to score")
	}
	return s, nil
}

func (s *Selection) add(source trace.Source, w trace.Window, want *uint64) {
	s.sources = append(s.sources, trace.Source{Name: source.Name, Load: func(ctx context.Context) (*trace.Trace, error) {
		whole, err := source.Load(ctx)
		if err != nil {
			return nil, err
		}
		fingerprint := whole.Fingerprint()
		if want != nil && fingerprint != *want {
			return nil, fmt.Errorf("%s has changed since training, so its held-out part is unknown; name the traces to score", source.Name)
		}
		part := whole.Cut(w)
		s.note(whole, part, fingerprint, w)
		return part, nil
	}})
}

func (s *Selection) note(whole, part *trace.Trace, fingerprint uint64, w trace.Window) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.loads++
	s.samples += part.Samples()
	if len(part.Tracks) == 0 {
		first, last := whole.Span()
		s.empty = train.EmptyWindow(whole.Name, len(s.sources), last-first, w)
		return
	}
	for _, m := range s.models {
		if m.Training != nil && (m.Training.Saw(fingerprint, w) || sawExcerpt(m.Training, fingerprint)) {
			s.inSample[m.Name] = true
		}
	}
}

// ExcerptMark returns what the name of a file holds if the file is a part of
// the trace with this fingerprint. A model made from it has seen that trace.
func ExcerptMark(fingerprint uint64) string { return fmt.Sprintf("excerpt-%016x", fingerprint) }

func sawExcerpt(t *predictor.Training, fingerprint uint64) bool {
	mark := ExcerptMark(fingerprint)
	return slices.ContainsFunc(t.Files, func(f predictor.TrainingFile) bool {
		return len(f.Used) > 0 && strings.Contains(f.Name, mark)
	})
}

// Sources returns the selected stretches.
func (s *Selection) Sources() []trace.Source { return s.sources }

// InSample returns the names of the models that were fitted or chosen on
// something loaded so far. Their scores are no test scores.
func (s *Selection) InSample() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(train.Names(s.models), func(name string) bool { return !s.inSample[name] })
}

// Explain returns the error of some work on the sources, or a better one if the
// cause is that the window held no samples.
func (s *Selection) Explain(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil && s.samples == 0 && s.loads >= len(s.sources) && s.empty != nil {
		return s.empty
	}
	return err
}
