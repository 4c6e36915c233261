package receiver

import "time"

// A viewDelay adapts how far the view runs behind the packets that are arriving.
//
// Each new tick needs some delay, if the view is not to pass the tick before while it waits. Needs
// are sorted into levels of whole periods: level 1 is no loss, level 2 one lost packet, and so on.
// A level is covered for as long as it keeps coming about as often as it has. So rare losses
// stay covered, while the delay comes down within seconds of a bad spell's end.
type viewDelay struct {
	value   time.Duration
	updated time.Duration
	raised  time.Duration // when the top last was

	levels [maxLevel + 1]level
	top    int // the highest that is covered
}

type level struct {
	need     time.Duration // about the most that it has needed lately
	measured time.Duration // when that was last updated
	seen     time.Duration // when it, or a higher one, last came
	gap      time.Duration // the usual time between those; 0 if there has been none
}

const (
	maxLevel    = 40
	delayMargin = 5 * time.Millisecond
	needMemory  = 5 * time.Second
	// fallRate is how fast the delay comes down. The view can run that much fast without a jump.
	fallRate = 0.12

	// A level is covered for some of its usual gaps, within limits.
	gapsCovered   = 8
	shortestCover = 2 * time.Second
	// One that has not come for this many periods is taken to be new, with a gap of some periods, or shortestFirstGap.
	forgetPeriods    = 300
	firstGapPeriods  = 16
	shortestFirstGap = 700 * time.Millisecond
)

func (d *viewDelay) start(now, period time.Duration) {
	*d = viewDelay{value: period + delayMargin, updated: now, raised: now - period, top: 1}
	d.levels[1] = level{need: d.value, measured: now}
}

// within returns the delay to use, given the game's settings.
func (d *viewDelay) within(o *Options) time.Duration {
	switch {
	case o.ViewDelay > 0:
		return o.ViewDelay
	case o.MaxViewDelay > 0:
		return min(d.value, o.MaxViewDelay)
	}
	return d.value
}

// observe takes in the delay that would just have covered the wait for a packet that arrived at now.
func (d *viewDelay) observe(now, need, period time.Duration) {
	// The delay rises by at most a level in half a period, so that one outage does not set it.
	highest := d.top
	if now-d.raised >= period/2 {
		highest = min(d.top+1, maxLevel)
	}
	n := int(min(max((need+period/2)/period, 1), maxLevel+1))
	if n > highest {
		n = highest
		need = min(need, time.Duration(n)*period)
	}
	for i := 2; i <= n; i++ {
		d.levels[i].came(now, period)
	}
	d.levels[n].measure(now, need+delayMargin, n > d.top)
	if n > d.top {
		d.top, d.raised = n, now
	}
	for i := 2; i <= d.top; i++ {
		if l := &d.levels[i]; now-l.seen > max(gapsCovered*l.gap, shortestCover) {
			d.top = i - 1
		}
	}
	fall := scale(max(now-d.updated, 0), fallRate)
	d.value = max(d.levels[d.top].need, d.value-fall)
	d.updated = now
}

func (l *level) came(now, period time.Duration) {
	since := max(now-l.seen, 0)
	l.seen = now
	if l.gap == 0 || since > forgetPeriods*period {
		l.gap = max(firstGapPeriods*period, shortestFirstGap)
		return
	}
	l.gap = max(l.gap+scale(since-l.gap, 0.25), time.Microsecond)
}

func (l *level) measure(now, need time.Duration, afresh bool) {
	since := max(now-l.measured, 0)
	l.measured = now
	if afresh || need > l.need {
		l.need = need
		return
	}
	l.need -= scale(l.need-need, ratio(since, since+needMemory))
}
