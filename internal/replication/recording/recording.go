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
	"time"

	"github.com/mlreckon/mlreckon/features"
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

// A Batch is observations that wait to be written. The zero value is empty.
type Batch struct {
	samples []sample
	values  []float64
}

type sample struct {
	features.Observation
	t      time.Duration
	life   uint64
	values int // how many
}

// Add copies an observation. Its life changes when the avatar respawns or teleports.
func (b *Batch) Add(t time.Duration, life uint64, o *features.Observation) {
	s := sample{*o, t, life, len(o.Values)}
	s.Values = nil
	b.samples, b.values = append(b.samples, s), append(b.values, o.Values...)
}

// Len returns the number of observations.
func (b *Batch) Len() int { return len(b.samples) }

// Reset empties the batch, and keeps its memory.
func (b *Batch) Reset() { b.samples, b.values = b.samples[:0], b.values[:0] }
