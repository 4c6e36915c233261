package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+|\pN+`)

	// otherVectors have an x and a y, and are no avatar's position.
	otherVectors = slices.Concat(forwardStems, velocityStems, rotationStems,
		strings.Fields("acc accel acceleration speed spin angular scale size offset delta gaze aim view mouse stick joystick input wind"))
)

// An owner is the part of a column's name that says whose it is, as home_1 in home_1_x or 2 in x2.
type owner struct {
	id      string
	columns []int
	names   []string // of those columns, without the owner
}

// A nameCut is one way to cut a column's name into an owner and the rest.
type nameCut struct{ owner, rest string }

// nameCuts returns every cut, with the shortest owner first.
func nameCuts(name string) (all []nameCut) {
	bare, _, _ := strings.Cut(strings.ReplaceAll(name, "[", "("), "(")
	words := wordPattern.FindAllStringIndex(bare, 12)
	for n := 1; n < len(words); n++ {
		all = append(all,
			nameCut{bare[words[0][0]:words[n-1][1]], bare[words[n][0]:]},
			nameCut{bare[words[len(words)-n][0]:words[len(words)-1][1]], bare[:words[len(words)-n][0]]})
	}
	return all
}

// owners returns the owners that have a position, and the columns that have no owner.
func (h Header) owners() (owners []*owner, shared []int) {
	isOtherVector := func(word string) bool { return len(word) > 1 && slices.Contains(otherVectors, Fold(word)) }
	hasX := map[string]bool{}
	for _, name := range h.names {
		all := nameCuts(name)
		if i := slices.IndexFunc(all, func(r nameCut) bool { return IsAmong(r.rest, UsualNames[X]) }); i >= 0 && !IsAmong(name, knownNames) {
			hasX[all[i].owner] = !slices.ContainsFunc(wordPattern.FindAllString(all[i].owner, -1), isOtherVector)
		}
	}
	// The shortest owner takes a column, so p1_target_x is p1's and makes no avatar of p1_target.
	byID := map[string]*owner{}
	for column, name := range h.names {
		all := nameCuts(name)
		i := slices.IndexFunc(all, func(r nameCut) bool { return hasX[r.owner] })
		if i < 0 {
			shared = append(shared, column)
			continue
		}
		o := byID[all[i].owner]
		if o == nil {
			o = &owner{id: all[i].owner}
			byID[o.id] = o
			owners = append(owners, o)
		}
		o.columns = append(o.columns, column)
		o.names = append(o.names, all[i].rest)
	}
	return slices.DeleteFunc(owners, func(o *owner) bool {
		has := func(r Role) bool {
			return slices.ContainsFunc(o.names, func(name string) bool { return IsAmong(name, UsualNames[r]) })
		}
		return !has(X) || !has(Y) && !has(Z)
	}), shared
}

// wideAvatars finds the avatars of a table that has columns for each, or returns nil.
func (h Header) wideAvatars(c Choices, hasID bool) (avatars []avatarColumns, err error) {
	owners, shared := h.owners()
	if len(owners) > 1 {
		if hasID {
			return nil, fmt.Errorf("both %s and %s have a position, but a row has one id: "+
				"choose with --columns x=NAME,y=NAME, or give --columns id=- if each is an avatar", owners[0].id, owners[1].id)
		}
		shared = slices.DeleteFunc(shared, func(column int) bool { return !c.holdsForAll(h.names[column]) })
	}
	for _, o := range owners {
		for _, column := range shared {
			if !slices.ContainsFunc(o.names, sameName(h.names[column])) {
				o.columns = append(o.columns, column)
				o.names = append(o.names, h.names[column])
			}
		}
		own := NewHeader(o.names)
		s, err := own.assign(c)
		if err != nil {
			return nil, err
		}
		s.id = o.id
		if len(owners) > 1 { // two players may have one name or character
			s.at[ID], _ = own.Find("id")
			s.name = NoColumn
		}
		avatars = append(avatars, s.among(o.columns))
	}
	return avatars, nil
}

// holdsForAll reports whether a column with no owner is read for every avatar of its row.
func (c Choices) holdsForAll(name string) bool {
	return IsAmong(name, slices.Concat(UsualNames[Time], UsualNames[Round])) || c.chose(name, 0, roles) ||
		slices.ContainsFunc(c.Extra, func(e Extra) bool { return IsAmong(name, e.spellings()) })
}

// among turns places in a choice of columns into places in the whole row.
func (s avatarColumns) among(columns []int) avatarColumns {
	name := []int{s.name}
	for _, places := range [][]int{s.at[:], s.extraAt, name} {
		for i, place := range places {
			if place != NoColumn {
				places[i] = columns[place]
			}
		}
	}
	s.name = name[0]
	return s
}
