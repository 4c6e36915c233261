package tracks

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/table"
	"github.com/mlreckon/mlreckon/trace"
)

// findRestart returns the line on which an avatar's clock starts again, or 0. The
// rows are as in the file, and order sorts them by time. If keepsOne, the user
// has said what to do with two positions at one time.
//
// Rows may come in any order, so a step back in time proves nothing. The sign is
// that sorting interleaves runs of rows that are far apart in space.
func findRestart(rows schema.Rows, order []int32, keepsOne bool) int32 {
	runStart := make([]int32, len(order))
	runs := 1
	moves := 0.0
	moved := 0.0
	for i := 1; i < len(order); i++ {
		before, s := rows.Samples[i-1], rows.Samples[i]
		runStart[i] = runStart[i-1]
		if s.T < before.T {
			runStart[i] = int32(i)
			runs++
		} else if d := s.Pos.Sub(before.Pos).Norm(); d > 0 {
			moves++
			moved += d
		}
	}
	joins := 0
	far := 0
	restart := int32(len(order) - 1)
	last := order[0]
	for _, i := range order[1:] {
		before, s := rows.Samples[last], rows.Samples[i]
		if keepsOne && s.T == before.T {
			continue
		}
		if runStart[i] != runStart[last] && !rows.Dead(int(i)) && !rows.Dead(int(last)) {
			joins++
			if s.Pos.Sub(before.Pos).Norm() > 2*moved/max(moves, 1) {
				far++
				restart = min(restart, max(runStart[i], runStart[last]))
			}
		}
		last = i
	}
	if far > 2*runs && 2*far > joins {
		return rows.Lines[restart]
	}
	return 0
}

func checkRestart(a avatar) error {
	if a.restart == 0 {
		return nil
	}
	return table.Errorf(a.restart, "the clock starts again here, and avatar %q is somewhere else: split the file, "+
		"or name the column that tells matches or avatars apart with --columns world=NAME or id=NAME", a.id)
}

// checkRounds refuses a clock that starts again with each round, which shows
// as an avatar going back to a round that it has left.
func (s *Store) checkRounds(a avatar) error {
	seen := map[float64]bool{}
	current := -1.0
	for i := int(a.from); i < int(a.to) && s.Uses(schema.Round); i++ {
		if round := s.Value(i, schema.Round); !s.Dead(i) && round != current {
			if seen[round] {
				return table.Errorf(s.Lines[i], "the rounds of avatar %q overlap in time: make each a world with --columns %q", a.id, "world="+s.Name(schema.Round))
			}
			seen[round] = true
			current = round
		}
	}
	return nil
}

// isScattered reports whether the rows [from, to) lead back and forth, as those of several avatars do.
func (s *Store) isScattered(from, to int) bool {
	var onward, all float64
	for i := from + 2; i < to; i++ {
		u, v := s.Samples[i-1].Pos.Sub(s.Samples[i-2].Pos), s.Samples[i].Pos.Sub(s.Samples[i-1].Pos)
		// The shorter step weighs the pair, so that teleports do not dominate.
		if shorter := min(u.Norm(), v.Norm()); shorter > 0 {
			onward += u.Dot(v) / max(u.Norm(), v.Norm())
			all += shorter
		}
	}
	return onward < -all/4
}

// checkIsOne refuses rows with no id unless they make one walk. Fewer than three are taken for faulty rows.
func (s *Store) checkIsOne(a avatar, end int) error {
	const fewest = 3
	if s.NamesAvatars() && a.id != noID {
		return nil
	}
	switch scattered := s.isScattered(int(a.from), end); {
	case a.id == noID && (scattered || a.rows < fewest):
		return table.Errorf(s.Lines[a.from], "the id is empty, and the rows without one are not the track of one avatar, such as a ball")
	case scattered:
		return s.errNoID(s.Lines[a.from+1])
	}
	return nil
}

// errTwoPlaces is the fault of two rows with one avatar and time. It starts with the cure that the movement suggests.
func (s *Store) errTwoPlaces(a avatar, first, second int) error {
	const coarse = "if the clock is too coarse, give --repeats first or --repeats last, or a finer one with --columns time=NAME"
	shared := "if the rows are of several avatars, give --columns id=NAME or id=TEAM,id=NUMBER"
	if s.Has(table.ListColumn) {
		shared = "if two lists share that id, give --columns id=" + table.ListColumn + ",id=" + cmp.Or(s.Name(schema.ID), "NAME")
	}
	cures := coarse + "; " + shared
	if s.isScattered(int(a.from), int(a.to)) {
		if !s.NamesAvatars() {
			return s.errNoID(s.Lines[second])
		}
		cures = shared + "; " + coarse
	}
	return table.Errorf(s.Lines[second], "avatar %q is elsewhere at the same time, %s, on %v: %s",
		a.id, strconv.FormatFloat(s.Samples[second].T, 'f', -1, 64), table.Line(s.Lines[first]), cures)
}

// checkIDsRecur refuses an id that numbers the rows, as a database's does. A single frame is no sign of that.
func (s *Store) checkIDsRecur() error {
	const fewest = 20
	all := s.avatars.all
	later := func(sample trace.Sample) bool { return sample.T != s.Samples[0].T }
	inAnotherWorld := func(a avatar) bool { return a.id == all[0].id }
	if len(all) < fewest || len(s.Samples) > len(all) || !s.Uses(schema.ID) ||
		!slices.ContainsFunc(s.Samples, later) || slices.ContainsFunc(all[1:], inAnotherWorld) {
		return nil
	}
	return table.Errorf(s.Lines[1], "every row has an id of its own in column %q, so no avatar has a track: give --columns id=NAME", s.Name(schema.ID))
}

func (s *Store) errNoID(line int32) error {
	return table.Errorf(line, "the rows are of several avatars, but there is no column for id among %s: give --columns id=NAME", s.Header)
}
