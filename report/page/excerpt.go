package page

import "github.com/mlreckon/mlreckon/trace"

// shortestExcerpt, in seconds, keeps first updates a small share of the traffic.
const shortestExcerpt = 30

// excerpt returns about limit samples from the middle of a trace. A crowd that
// would use them up in a moment is thinned.
func excerpt(tr *trace.Trace, limit int) *trace.Trace {
	skip := (tr.Samples() - limit) / 2
	if skip <= 0 {
		return tr
	}
	from, _ := tr.Span()
	to := from
	passed := 0
	for t, refs := range tr.Timeline().All() {
		to = t
		if passed <= skip {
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
