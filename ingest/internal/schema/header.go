package schema

import (
	"fmt"
	"slices"
)

// NoColumn is the index of a column that is not there.
const NoColumn = -1

// A Header finds columns by name.
type Header struct {
	names   []string
	spelled [][2]string
}

// NewHeader returns the header with the given names.
func NewHeader(names []string) Header {
	h := Header{names: names}
	for _, name := range names {
		h.spelled = append(h.spelled, spellings(name))
	}
	return h
}

// Find returns the column that has the earliest of the folded names, or NoColumn.
func (h Header) Find(folded ...string) (int, error) {
	for _, want := range folded {
		has := func(s [2]string) bool { return s[0] == want || s[1] == want }
		if i := slices.IndexFunc(h.spelled, has); i >= 0 {
			if j := slices.IndexFunc(h.spelled[i+1:], has); j >= 0 {
				return i, fmt.Errorf("columns %d and %d are both named %q", i+1, i+j+2, h.names[i])
			}
			return i, nil
		}
	}
	return NoColumn, nil
}

// Has reports whether there is a column for each of the folded names.
func (h Header) Has(folded ...string) bool {
	return !slices.ContainsFunc(folded, func(name string) bool { i, _ := h.Find(name); return i == NoColumn })
}

// IsFeatureTable recognises the tables that package export writes.
func (h Header) IsFeatureTable() bool { return h.Has("facingoffset", "npc1distance") }

// named returns the column that a flag names.
func (h Header) named(name, flag string) (int, error) {
	if i := slices.Index(h.names, name); i >= 0 {
		return i, nil
	}
	i, err := h.Find(Fold(name))
	if i == NoColumn {
		return i, fmt.Errorf("%s names the column %q, but the columns are %s", flag, name, h)
	}
	return i, err
}

func (h Header) String() string { return fmt.Sprintf("%.40q", h.names[:min(len(h.names), 30)]) }
