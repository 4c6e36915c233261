package snapshot

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A Schema says what a sender's snapshots carry. It reaches each receiver as a
// small file, so a client is configured with nothing.
type Schema struct {
	Classes []field.Class
	Planar  bool
	// Period is the usual time between snapshots.
	Period time.Duration
	// Timeout is how long a receiver that hears nothing goes on drawing.
	Timeout time.Duration
}

// schema is a checked [Schema].
type schema struct {
	Schema
	layouts   []*field.Layout
	stride    int // the widest class's numbers
	classBits uint
	file      file
}

// Layouts checks classes and lays them out.
func Layouts(classes []field.Class, planar bool) ([]*field.Layout, error) {
	if len(classes) == 0 || len(classes) > field.MaxClasses {
		return nil, fmt.Errorf("snapshots need from 1 to %d classes, not %d", field.MaxClasses, len(classes))
	}
	layouts := make([]*field.Layout, len(classes))
	for i, class := range classes {
		var err error
		if layouts[i], err = field.NewLayout(class, planar); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(classes[:i], func(c field.Class) bool { return c.Name == class.Name }) {
			return nil, fmt.Errorf("two classes are called %q: give each a name of its own", class.Name)
		}
	}
	return layouts, nil
}

func (s *Schema) bytes() []byte {
	var w bitio.Writer
	name := func(text string) {
		w.Bits(uint64(len(text)), 8)
		w.Copy([]byte(text), 8*len(text))
	}
	w.Wide(uint64(s.Period.Microseconds()), 40)
	w.Wide(uint64(s.Timeout.Microseconds()), 40)
	w.Bool(s.Planar)
	w.Bits(uint64(len(s.Classes)), 7)
	for _, class := range s.Classes {
		name(class.Name)
		w.Bits(uint64(len(class.Fields)), 8)
		for _, f := range class.Fields {
			name(f.Name)
			w.Bits(uint64(f.Kind), 8)
			w.Wide(math.Float64bits(f.Step), 64)
		}
	}
	return w.Finish()
}

func (s *Schema) read(r *bitio.Reader) {
	name := func() string {
		text := make([]byte, r.Bits(8))
		for i := range text {
			text[i] = byte(r.Bits(8))
		}
		return string(text)
	}
	s.Period, s.Timeout = connection.Microseconds(int64(r.Bits(40))), connection.Microseconds(int64(r.Bits(40)))
	s.Planar = r.Bool()
	for range r.Bits(7) {
		class := field.Class{Name: name()}
		for range r.Bits(8) {
			class.Fields = append(class.Fields, field.Field{Name: name(), Kind: field.Kind(r.Bits(8)), Step: math.Float64frombits(r.Bits(64))})
		}
		s.Classes = append(s.Classes, class)
	}
}

// newSchema reads a schema's file.
func newSchema(data []byte) (*schema, error) {
	s, r := &schema{file: newFile(data)}, bitio.NewReader(data)
	if s.read(&r); r.Broken() {
		return nil, connection.ErrMalformed
	}
	if s.Period == 0 || s.Timeout == 0 {
		return nil, errors.New("the period or the timeout is zero")
	}
	var err error
	if s.layouts, err = Layouts(s.Classes, s.Planar); err != nil {
		return nil, err
	}
	for _, l := range s.layouts {
		s.stride = max(s.stride, l.Width)
	}
	s.classBits = uint(bits.Len(uint(len(s.layouts) - 1)))
	return s, nil
}

// extrapolation returns how far past its newest snapshot an entity is carried on.
func (s *schema) extrapolation() time.Duration { return max(s.Period, 100*time.Millisecond) }
