package learn

import "slices"

// recentLags holds the last lags that senders have reported of their peers. A small model has room for only those that are in use.
type recentLags struct {
	lags  [128]int
	count int
	next  int
}

// add ignores a lag of 0, which is not known.
func (r *recentLags) add(lag int) {
	if lag > 0 {
		r.lags[r.next] = lag
		r.next = (r.next + 1) % len(r.lags)
		r.count = min(r.count+1, len(r.lags))
	}
}

// forJob returns a copy that later changes do not reach. With no peer so far, it has the chain's lag.
func (r *recentLags) forJob() []int {
	if r.count == 0 {
		return []int{1}
	}
	return slices.Clone(r.lags[:r.count])
}
