package tracks

import (
	"cmp"
	"context"
	"slices"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
)

// A Track is the rows of one life of one avatar, in strictly increasing time.
type Track struct {
	World     int // its number in [Store.Worlds]
	ID, Class string
	schema.Rows
}

// LeftOut counts the rows that gave no sample, by cause.
type LeftOut struct {
	Repeated    int `json:"repeated"`    // the same avatar, time and position as another
	Conflicting int `json:"conflicting"` // the same avatar and time as another, elsewhere
	Dead        int `json:"dead"`
	Unplaced    int `json:"unplaced"`    // with no position
	Filtered    int `json:"filtered"`    // by --where
	CutShort    int `json:"cut_short"`   // a file's last line, which was not written to its end
	NotAvatars  int `json:"not_avatars"` // JSON objects with a position, such as shots
}

// Add takes in the counts of another file.
func (l *LeftOut) Add(o LeftOut) {
	l.Repeated += o.Repeated
	l.Conflicting += o.Conflicting
	l.Dead += o.Dead
	l.Unplaced += o.Unplaced
	l.Filtered += o.Filtered
	l.CutShort += o.CutShort
	l.NotAvatars += o.NotAvatars
}

// Tracks turns the rows into tracks, ordered by world, first sample and ID. Of
// two positions at one time it keeps the "first" or "last", or else fails.
func (s *Store) Tracks(ctx context.Context, repeats string) (tracks []Track, left LeftOut, err error) {
	if err := s.sort(ctx, repeats != ""); err != nil {
		return nil, left, err
	}
	if err := s.checkIDsRecur(); err != nil {
		return nil, left, err
	}
	s.labels.ToCodes(s.Rows)
	left = s.left
	left.Unplaced = s.Unplaced
	left.Filtered = s.Filtered
	for _, a := range s.avatars.all {
		if err := cmp.Or(s.checkRounds(a), checkRestart(a)); err != nil {
			return nil, left, err
		}
		end, err := s.dropRepeats(a, repeats, &left)
		if err != nil {
			return nil, left, err
		}
		if err := s.checkIsOne(a, end); err != nil {
			return nil, left, err
		}
		s.Slice(int(a.from), end).FillEmpty()
		for from := int(a.from); from < end; {
			to := s.endOfLife(from, end)
			if s.Dead(from) {
				left.Dead += to - from
			} else {
				tracks = append(tracks, Track{int(a.world), a.id, s.labels.Class(&s.Rows, from), s.Slice(from, to)})
			}
			from = to
		}
	}
	slices.SortFunc(tracks, func(a, b Track) int {
		return cmp.Or(a.World-b.World, cmp.Compare(a.Samples[0].T, b.Samples[0].T), cmp.Compare(a.ID, b.ID))
	})
	return tracks, left, nil
}

// endOfLife returns the first row before end at which the avatar dies, returns, starts a round or changes class.
func (s *Store) endOfLife(from, end int) int {
	changed := func(i int, r schema.Role) bool { return cmp.Compare(s.Value(i, r), s.Value(from, r)) != 0 }
	for i := from + 1; i < end && (s.CanDie() || s.Uses(schema.Round) || s.Uses(schema.Class)); i++ {
		if s.Dead(i) != s.Dead(from) || changed(i, schema.Round) || changed(i, schema.Class) {
			return i
		}
	}
	return end
}

// dropRepeats keeps one row for each time, and returns where the avatar's rows then end.
func (s *Store) dropRepeats(who avatar, repeats string, left *LeftOut) (int, error) {
	kept := int(who.from)
	for i := kept + 1; i < int(who.to); i++ {
		replace := repeats == "last"
		switch a, b := &s.Samples[kept], &s.Samples[i]; {
		case a.T != b.T:
			kept++
			replace = true
		case s.Dead(kept) || s.Dead(i):
			left.Dead++
			replace = !s.Dead(i)
		case a.Pos == b.Pos:
			left.Repeated++
		case repeats == "":
			return 0, s.errTwoPlaces(who, kept, i)
		default:
			left.Conflicting++
		}
		if replace && kept != i {
			s.swap(kept, i)
		}
	}
	return kept + 1, nil
}
