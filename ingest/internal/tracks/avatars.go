package tracks

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxID is the limit of an id, in bytes.
const MaxID = 256

const maxAvatars = 250_000

// avatars numbers the avatars of a file as they appear.
type avatars struct {
	all   []avatar
	index map[string]int32 // by every spelling of an id
	last  int32            // the avatar of the last row
}

type avatar struct {
	id       string
	rows     int32
	from, to int32 // its rows, once they are sorted
	next     int32 // who followed it last time, which in most logs is who follows it again
}

// count adds a row to the avatar with the given id, and returns its number.
func (a *avatars) count(id []byte) (key int32, err error) {
	if len(a.all) > 0 {
		key = a.all[a.last].next
	}
	if len(a.all) == 0 || a.all[key].id != string(id) {
		var known bool
		if key, known = a.index[string(id)]; !known {
			if key, err = a.add(string(id)); err != nil {
				return 0, err
			}
		}
		a.all[a.last].next = key
	}
	a.all[key].rows++
	a.last = key
	return key, nil
}

var (
	roundedID = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d\d$`)
	floatID   = regexp.MustCompile(`^-?\d+[.,]0$`) // as data frames write a column of integers that has a hole
)

// add takes in a spelling that has not been seen.
func (a *avatars) add(spelling string) (int32, error) {
	id := Tidy(spelling)
	if floatID.MatchString(id) {
		id = id[:len(id)-len(".0")]
	}
	key, known := a.index[id]
	switch {
	case id == "":
		return 0, errors.New("the id is empty")
	case len(spelling) > MaxID:
		return 0, fmt.Errorf("the id is longer than the limit of %d bytes", MaxID)
	case !utf8.ValidString(id):
		return 0, fmt.Errorf("the id %q is not UTF-8: save the file as UTF-8", id)
	case roundedID.MatchString(id):
		return 0, fmt.Errorf("the id %s has been rounded, which merges avatars: export ids as text", id)
	case !known && len(a.all) == maxAvatars || len(a.index) > 4*maxAvatars:
		return 0, fmt.Errorf("more avatars than the limit of %d: split the file or, if the id is a row number, give --columns id=NAME", maxAvatars)
	case !known:
		key, a.all = int32(len(a.all)), append(a.all, avatar{id: id})
	}
	a.index[id], a.index[spelling] = key, key
	return key, nil
}

// Tidy gives one spelling to names that look alike, and differ only in the
// kind of space or the encoding of an accent.
func Tidy(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }
