package page

import "github.com/mlreckon/mlreckon/trace"

const (
	excerptTraces = 8
	// shortestExcerpt, in seconds, keeps first updates a small share of the traffic.
	shortestExcerpt = 30
)

// excerpts returns about limit samples at most, from a few traces spread over the list.
func excerpts(traces []*trace.Trace, limit int) []*trace.Trace {
	total := 0
	for _, tr := range traces {
		total += tr.Samples()
	}
	if total <= limit {
		return traces
	}
	cuts := make([]*trace.Trace, min(len(traces), excerptTraces))
	for i := range cuts {
		cuts[i] = excerpt(traces[i*len(traces)/len(cuts)], limit/len(cuts))
	}
	return cuts
}

// excerpt returns about limit samples from the middle of a trace. A crowd that
// would use them up in a moment is thinned.
func excerpt(tr *trace.Trace, limit int) *trace.Trace {
	skip := (tr.Samples() - limit) / 2
	if skip <= 0 {
		return tr
	}
	from, _ := tr.Span()
	to, passed := from, 0
	for t, refs := range tr.Timeline().All() {
		if to = t; passed <= skip {
			from = t
		} else if passed >= skip+limit && t >= from+shortestExcerpt {
			break
		}
		passed += len(refs)
	}
	if cut := tr.Between(from, to); len(cut.Tracks) > 0 {
		tr = cut
	}
	return tr.Clone(limit)
}
