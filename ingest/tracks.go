package ingest

import (
	"math"
	"strconv"
)

// lives drops repeated and dead rows, and cuts each avatar's span into one for
// each of its lives. It counts what it drops in left.
func (r *rows) lives(avatars []span, l *layout, repeats string, left *LeftOut) ([]span, error) {
	var lives []span
	for _, s := range avatars {
		s, err := r.dropRepeats(s, l, repeats, left)
		if err != nil {
			return nil, err
		}
		if r.extras == nil {
			lives = append(lives, s)
			continue
		}
		for from, to := s.from, s.from; from < s.to; from = to {
			for to < s.to && r.extras[to].life == r.extras[from].life {
				to++
			}
			if r.extras[from].life == dead {
				left.Dead += int(to - from)
			} else {
				lives = append(lives, span{s.id, from, to})
			}
		}
	}
	return lives, nil
}

// dropRepeats keeps one row for each time, and returns the shortened span.
func (r *rows) dropRepeats(s span, l *layout, repeats string, left *LeftOut) (span, error) {
	if err := r.checkRounds(s, l); err != nil {
		return s, err
	}
	kept := s.from
	for i := s.from + 1; i < s.to; i++ {
		switch a, b := &r.samples[kept], &r.samples[i]; {
		case a.T != b.T:
			kept++
		case r.isDead(kept) || r.isDead(i):
			if left.Dead++; r.isDead(i) {
				continue
			}
		case a.Pos == b.Pos:
			if left.Repeated++; repeats != "last" {
				continue
			}
		case repeats == "":
			return s, errorAt(int(r.lines[i]), "avatar %q is elsewhere at the same time, %s, on line %d: "+
				"if avatars share that id, give --columns id=NAME; otherwise --repeats first or --repeats last",
				s.id, strconv.FormatFloat(b.T, 'f', -1, 64), r.lines[kept])
		default:
			if left.Conflicting++; repeats == "first" {
				continue
			}
		}
		if kept != i {
			r.swap(kept, i)
		}
	}
	s.to = kept + 1
	return s, nil
}

func (r *rows) isDead(i int32) bool { return r.extras != nil && r.extras[i].life == dead }

// checkRounds refuses a clock that starts again with each round, which shows
// as an avatar going back to a round that it has left.
func (r *rows) checkRounds(s span, l *layout) error {
	if !l.uses(roleRound) {
		return nil
	}
	seen := map[uint32]bool{}
	current := uint32(dead)
	for i := s.from; i < s.to; i++ {
		life := r.extras[i].life
		if life == dead || life == current {
			continue
		}
		if seen[life] {
			return errorAt(int(r.lines[i]), "the rounds of avatar %q overlap in time: choose one with --where %q", s.id, l.name(roleRound)+"=VALUE")
		}
		seen[life], current = true, life
	}
	return nil
}

// extremes returns the rows with the earliest and latest times.
func (r *rows) extremes(lives []span) (first, last int32) {
	earliest, latest := math.Inf(1), math.Inf(-1)
	for _, s := range lives {
		if t := r.samples[s.from].T; t < earliest {
			earliest, first = t, s.from
		}
		if t := r.samples[s.to-1].T; t > latest {
			latest, last = t, s.to-1
		}
	}
	return first, last
}
