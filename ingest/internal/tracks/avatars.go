package tracks

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxID is the limit of an id, in bytes.
const MaxID = 256

const (
	maxAvatars = 5_000_000
	// maxWithOneRow is how many rows may each bring a new id before the ids are taken for row numbers.
	maxWithOneRow = 250_000
)

// noID names the avatar of the rows whose id is empty, as a ball's often is.
const noID = "(no id)"

// avatars numbers the avatars of a table as they appear.
type avatars struct {
	all   []avatar
	index map[identity]int32 // by every spelling of an id
	last  int32              // the avatar of the last row
	rows  int
}

type identity struct {
	world int32
	id    string
}

type avatar struct {
	identity
	rows     int32
	next     int32 // the avatar of the row after its last, which in most logs spares a map lookup
	from, to int32 // its rows, once they are sorted
	restart  int32 // the line on which its clock starts again, or 0
}

// count adds a row to the avatar with the given id, and returns its number.
func (a *avatars) count(world int32, id []byte) (key int32, err error) {
	if len(a.all) > 0 {
		key = a.all[a.last].next
	}
	if len(a.all) == 0 || a.all[key].id != string(id) || a.all[key].world != world {
		var known bool
		key, known = a.index[identity{world, string(id)}]
		if !known {
			key, err = a.add(world, string(id))
			if err != nil {
				return 0, err
			}
		}
		a.all[a.last].next = key
	}
	a.all[key].rows++
	a.rows++
	a.last = key
	return key, nil
}

var (
	roundedID = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d\d$`)
	floatID   = regexp.MustCompile(`^-?\d+[.,]0$`) // as data frames write a column of integers that has a hole
)

// add registers a new spelling of an id, and returns its avatar.
func (a *avatars) add(world int32, spelling string) (int32, error) {
	id := cmp.Or(tidyID(spelling), noID)
	key, known := a.index[identity{world, id}]
	switch {
	case len(spelling) > MaxID:
		return 0, fmt.Errorf("the id is longer than the limit of %d bytes", MaxID)
	case !utf8.ValidString(id):
		return 0, fmt.Errorf("the id %q is not UTF-8: save the file as UTF-8", id)
	case roundedID.MatchString(id):
		return 0, fmt.Errorf("the id %s has been rounded, which merges avatars: export ids as text", id)
	case !known && len(a.all) == maxWithOneRow && a.rows == maxWithOneRow:
		return 0, fmt.Errorf("each of the first %d rows has an id of its own: if that is a row number, give --columns id=NAME", maxWithOneRow)
	case !known && len(a.all) == maxAvatars || len(a.index) > 2*maxAvatars:
		return 0, fmt.Errorf("more avatars than the limit of %d: split the file", maxAvatars)
	case !known:
		key = int32(len(a.all))
		a.all = append(a.all, avatar{identity: identity{world, id}})
		a.index[identity{world, id}] = key
	}
	a.index[identity{world, spelling}] = key
	return key, nil
}

func tidyID(spelling string) string {
	id := Tidy(spelling)
	if floatID.MatchString(id) {
		return id[:len(id)-len(".0")]
	}
	return id
}

// Tidy gives one spelling to names that look alike, and differ only in the
// kind of space or the encoding of an accent.
func Tidy(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }
