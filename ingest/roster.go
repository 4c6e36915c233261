package ingest

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A roster numbers the avatars of a file as they appear.
type roster struct {
	avatars []avatar
	index   map[string]int32 // by every spelling of an id
	last    int32            // the avatar of the last row
}

type avatar struct {
	id   string
	rows int32
	next int32 // who followed it last time, which in most logs is who follows it again
}

// count adds a row to the avatar with the given id, and returns its number.
func (r *roster) count(id []byte) (key int32, err error) {
	if len(r.avatars) > 0 {
		key = r.avatars[r.last].next
	}
	if len(r.avatars) == 0 || r.avatars[key].id != string(id) {
		var known bool
		if key, known = r.index[string(id)]; !known {
			if key, err = r.enrol(string(id)); err != nil {
				return 0, err
			}
		}
		r.avatars[r.last].next = key
	}
	r.avatars[key].rows++
	r.last = key
	return key, nil
}

var (
	roundedID = regexp.MustCompile(`^\d[.,]\d+[eE]\+\d\d$`)
	floatID   = regexp.MustCompile(`^-?\d+[.,]0$`) // as data frames write a column of integers that has a hole
)

// enrol takes in a spelling that has not been seen.
func (r *roster) enrol(spelling string) (int32, error) {
	id := tidy(spelling)
	if floatID.MatchString(id) {
		id = id[:len(id)-len(".0")]
	}
	key, known := r.index[id]
	switch {
	case id == "":
		return 0, errors.New("the id is empty")
	case len(spelling) > MaxID:
		return 0, fmt.Errorf("the id is longer than the limit of %d bytes", MaxID)
	case !utf8.ValidString(id):
		return 0, fmt.Errorf("the id %q is not UTF-8: save the file as UTF-8", id)
	case roundedID.MatchString(id):
		return 0, fmt.Errorf("the id %s has been rounded, which merges avatars: export ids as text", id)
	case !known && len(r.avatars) == MaxAvatars || len(r.index) > 4*MaxAvatars:
		return 0, fmt.Errorf("more avatars than the limit of %d: split the file or, if the id is a row number, give --columns id=NAME", MaxAvatars)
	case !known:
		key, r.avatars = int32(len(r.avatars)), append(r.avatars, avatar{id: id})
	}
	r.index[id], r.index[spelling] = key, key
	return key, nil
}

// tidy gives one spelling to names that look alike, and differ only in the
// kind of space or the encoding of an accent.
func tidy(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }
