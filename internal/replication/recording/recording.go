// Package recording writes what a sender observes as a trace that the commands read with no flag.
//
// The trace is CSV. Its first line declares the sender's fields. Their columns
// are named with a prefix, so that a field such as "level" is given no other meaning.
package recording

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// FieldPrefix starts the name of a declared field's column.
const FieldPrefix = "field."

const titlePrefix = "mlreckon recording "

// A Declaration is what a sender's snapshots carry. It has no classes for threshold updates.
type Declaration struct {
	Classes []field.Class `json:"classes,omitempty"`
	Planar  bool          `json:"planar,omitempty"`
	Rate    float64       `json:"rate,omitempty"`
}

// Declared reads a recording's first line. It reports false for any other file.
func Declared(r io.Reader) (Declaration, bool, error) {
	const longest = 1 << 20
	var d Declaration
	title, _ := csv.NewReader(io.LimitReader(r, longest)).Read() // what is not CSV is no recording
	if len(title) == 0 || !strings.HasPrefix(title[0], titlePrefix) {
		return d, false, nil
	}
	if err := json.Unmarshal([]byte(title[0][len(titlePrefix):]), &d); err != nil {
		return d, false, fmt.Errorf("the recording's fields cannot be read: %w", err)
	}
	return d, true, nil
}
