package table

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// ListColumn holds the key of the JSON list that a row is in.
const ListColumn = "list"

// A jsonSurvey notes what the objects under each key hold, to tell which are the rows.
type jsonSurvey struct {
	hints   Hints
	kinds   []*jsonKind
	frame   map[jsonField]sighting // by id, since the last object with no position
	clashes map[[2]*jsonKind]bool  // pairs that have had one id in two places at once
	objects int
}

// A jsonKind is the objects under one key.
type jsonKind struct {
	jsonPlace
	keys         []string
	has          map[string]bool
	shape, xKey  string // of the first with a position
	placed, wide int    // counts of objects with a position, and with keys like home_1_x
}

type sighting struct {
	kind    *jsonKind
	list, x string
}

func newJSONSurvey(hints Hints) (*jsonSurvey, *jsonWalker) {
	s := &jsonSurvey{hints: hints, frame: map[jsonField]sighting{}, clashes: map[[2]*jsonKind]bool{}}
	return s, newJSONWalker(hints, true, s.add)
}

// kind leaves out what may differ between the objects of one kind.
func (p *jsonPlace) kind() jsonPlace { return jsonPlace{key: p.key, alone: p.alone, within: p.within} }

func (p *jsonPlace) sameKind(q *jsonPlace) bool {
	return p.key == q.key && p.alone == q.alone && p.within == q.within
}

func (s *jsonSurvey) add(o *jsonObject) error {
	const maxKinds, maxKeys = 1000, 20_000
	i := slices.IndexFunc(s.kinds, func(k *jsonKind) bool { return k.sameKind(&o.jsonPlace) })
	if i < 0 {
		if len(s.kinds) == maxKinds {
			return nil
		}
		i = len(s.kinds)
		s.kinds = append(s.kinds, &jsonKind{jsonPlace: o.kind(), has: map[string]bool{}})
	}
	kind := s.kinds[i]
	for _, f := range o.fields {
		if !kind.has[f.key] && len(kind.keys) < maxKeys {
			kind.has[f.key] = true
			kind.keys = append(kind.keys, f.key)
		}
	}
	if !o.placed() {
		clear(s.frame)
		if slices.ContainsFunc(o.own(), func(f jsonField) bool { return endsInX(f.key) }) {
			kind.wide++
		}
		return nil
	}
	if kind.placed == 0 {
		kind.shape = o.shape()
		kind.xKey = o.x.key
	}
	kind.placed++
	s.noteIDs(kind, o)
	return nil
}

// noteIDs looks for lists that number their avatars alike, as two teams do their shirts.
func (s *jsonSurvey) noteIDs(kind *jsonKind, o *jsonObject) {
	const evidence = 1000 // objects; looking names up is slow
	if o.list == "" || s.objects == evidence {
		return
	}
	s.objects++
	for _, f := range o.own() {
		if !s.hints.IsID(f.key) {
			continue
		}
		if other, seen := s.frame[f]; seen && other.list != o.list && other.x != o.x.text {
			s.clashes[[2]*jsonKind{kind, other.kind}] = true
		}
		s.frame[f] = sighting{kind, o.list, o.x.text}
	}
}

func endsInX(key string) bool { return strings.HasSuffix(key, "x") || strings.HasSuffix(key, "X") }

// main returns the kind that is surest to be rows. If the positions are mostly in no
// list, that is the frames, which then have columns for each avatar.
func (s *jsonSurvey) main() jsonKind {
	if s.kinds == nil {
		return jsonKind{}
	}
	rank := func(k *jsonKind) []int {
		switch {
		case slices.Contains(s.hints.Lists, k.key):
			return []int{2, k.placed}
		case k.within:
			return nil
		case k.alone:
			return []int{0, k.placed / 2}
		case isAvatarKey(k.key) && k.placed > 0:
			return []int{1, k.placed}
		}
		return []int{0, k.placed, k.wide}
	}
	best := slices.MaxFunc(s.kinds, func(a, b *jsonKind) int { return slices.Compare(rank(a), rank(b)) })
	if best.alone && s.hints.Lists == nil {
		best = slices.MaxFunc(s.kinds, func(a, b *jsonKind) int { return a.wide - b.wide })
	}
	return *best
}

// jsonColumns make rows of the main kind of object, and of those like it.
type jsonColumns struct {
	hints    Hints
	main     jsonKind
	isRow    map[jsonPlace]bool // by kind, for those in which the survey saw a position
	header   []string
	index    map[string]int
	idsClash bool
	skipped  *Skipped
}

func (s *jsonSurvey) columns(skipped *Skipped) *jsonColumns {
	if !slices.ContainsFunc(s.kinds, func(k *jsonKind) bool { return slices.Contains(s.hints.Lists, k.key) }) {
		s.hints.Lists = nil // they were chosen for files of another layout
	}
	c := &jsonColumns{hints: s.hints, main: s.main(), isRow: map[jsonPlace]bool{}, index: map[string]int{}, skipped: skipped}
	c.addColumns(&c.main)
	for _, kind := range s.kinds {
		if kind.placed == 0 {
			continue
		}
		c.isRow[kind.jsonPlace] = c.isOtherTeam(kind) || c.isLikeMain(kind.jsonPlace, kind.shape)
		if c.isRow[kind.jsonPlace] {
			c.addColumns(kind)
		}
	}
	for pair := range s.clashes {
		c.idsClash = c.idsClash || c.isRow[pair[0].jsonPlace] && c.isRow[pair[1].jsonPlace]
	}
	if c.main.key != "" {
		c.addColumn(ListColumn, ListColumn)
	}
	return c
}

// addColumns puts a kind's position in the main kind's columns, as where a ball has x and players have pos.x.
func (c *jsonColumns) addColumns(kind *jsonKind) {
	for _, key := range kind.keys {
		name := key
		axis, ok := strings.CutPrefix(key, strings.TrimSuffix(kind.xKey, "x"))
		if ok && slices.Contains([]string{"x", "y", "z"}, axis) && strings.HasSuffix(kind.xKey, "x") && strings.HasSuffix(c.main.xKey, "x") {
			name = strings.TrimSuffix(c.main.xKey, "x") + axis
		}
		c.addColumn(key, name)
	}
}

func (c *jsonColumns) addColumn(key, name string) {
	if _, seen := c.index[key]; seen {
		return
	}
	if _, seen := c.index[name]; !seen {
		c.index[name] = len(c.header)
		c.header = append(c.header, name)
	}
	c.index[key] = c.index[name]
}

// isOtherTeam reports whether a list has times and is about as long as the main one. That
// is evidence only if neither the user nor the main list's key says where the avatars are.
func (c *jsonColumns) isOtherTeam(kind *jsonKind) bool {
	if c.hints.Lists != nil || isAvatarKey(c.main.key) || c.main.placed == 0 || kind.alone || kind.within {
		return false
	}
	return 2*kind.placed >= c.main.placed && slices.ContainsFunc(kind.keys, c.hints.IsTime)
}

// isLikeMain reports whether objects with a position are avatars, going by their key and shape.
func (c *jsonColumns) isLikeMain(kind jsonPlace, shape string) bool {
	if c.hints.Lists != nil {
		return slices.Contains(c.hints.Lists, kind.key)
	}
	return !kind.within && (isAvatarKey(kind.key) || shape == c.main.shape) && (!kind.alone || c.main.placed > 0)
}

// takes reports whether o is a row, and counts it if it is none but has a position.
func (c *jsonColumns) takes(o *jsonObject) bool {
	if o.sameKind(&c.main.jsonPlace) {
		return true
	}
	if !o.placed() {
		return false
	}
	kind := o.kind()
	isRow, surveyed := c.isRow[kind]
	if !surveyed {
		isRow = c.isLikeMain(kind, o.shape())
	}
	if !isRow {
		c.skipped.add(o.key)
	}
	return isRow
}

// walker visits what may be rows. Frames with columns for each avatar hold their lone objects already.
func (c *jsonColumns) walker(visit func(*jsonObject) error) *jsonWalker {
	return newJSONWalker(c.hints, c.main.placed > 0, visit)
}

// wouldRead reports whether a key that is not in the header has been missed.
func (c *jsonColumns) wouldRead(key string) bool {
	return c.hints.Known(key) || c.main.placed == 0 && endsInX(key)
}

// fill writes o's cells if it is a row, and notes in o the keys that have no column.
func (c *jsonColumns) fill(cells [][]byte, o *jsonObject) bool {
	if !c.takes(o) {
		return false
	}
	for i := range cells {
		cells[i] = cells[i][:0]
	}
	if c.main.key != "" {
		i := c.index[ListColumn]
		cells[i] = append(cells[i], o.list...)
	}
	o.unlisted = o.unlisted[:0]
	for _, f := range o.fields {
		if i, listed := c.index[f.key]; listed {
			cells[i] = append(cells[i][:0], f.text...)
		} else if f.text != "" {
			o.unlisted = append(o.unlisted, f.key)
		}
	}
	return true
}

// Skipped counts the JSON objects that have a position but are not taken for avatars, such as shots.
type Skipped struct {
	mu    sync.Mutex
	count int
	keys  map[string]bool
}

func (s *Skipped) add(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.keys == nil {
		s.keys = map[string]bool{}
	}
	s.count++
	s.keys[key] = true
}

// Total returns the count, and the first few keys in alphabetical order. All blocks must have run.
func (s *Skipped) Total() (count int, keys []string) {
	const most = 20
	keys = slices.Sorted(maps.Keys(s.keys))
	return s.count, keys[:min(len(keys), most)]
}
