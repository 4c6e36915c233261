package packet

import (
	"cmp"
	"errors"
	"math"
	"math/bits"
	"time"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A Declaration says what a sender's snapshots carry. It reaches each receiver
// as a small file, so a client is configured with nothing.
type Declaration struct {
	Classes []field.Class
	Planar  bool
	Axes    field.Axes
	// Period is the usual time between snapshots.
	Period time.Duration
	// Timeout is how long a receiver that hears nothing goes on drawing.
	Timeout time.Duration
	// Depth is how many packets a header lists as bases, unless it says otherwise. It is from 1 to 15.
	Depth int
}

// A Schema is a checked [Declaration], with its classes laid out. It is read-only.
type Schema struct {
	Declaration
	Layouts   []*field.Layout
	Stride    int // the widest class's numbers, the owner's included
	ClassBits uint
	File      []byte
}

// NewSchema checks a declaration. The result is what a receiver makes of its file, which has no weights.
func NewSchema(d Declaration) (*Schema, error) {
	_, err := field.Layouts(d.Classes, d.Planar)
	if err := cmp.Or(err, d.Axes.Check()); err != nil {
		return nil, err
	}
	var w bitio.Writer
	w.Wide(uint64(d.Period.Nanoseconds()), 56)
	w.Wide(uint64(d.Timeout.Microseconds()), 40)
	w.Bits(uint64(d.Depth), 4)
	w.Bits(uint64(d.Axes), 4)
	w.Bool(d.Planar)
	w.Bits(uint64(len(d.Classes)), 7)
	for _, class := range d.Classes {
		writeName(&w, class.Name)
		w.Bits(uint64(len(class.Fields)), 8)
		for _, f := range class.Fields {
			writeName(&w, f.Name)
			w.Bits(uint64(f.Kind), 7)
			w.Bool(f.OwnerOnly)
			if f.Kind != field.Discrete {
				w.Wide(math.Float64bits(f.Step), 64)
			}
		}
	}
	return ParseSchema(w.Finish())
}

func writeName(w *bitio.Writer, name string) {
	w.Bits(uint64(len(name)), 8)
	w.Copy([]byte(name), 8*len(name))
}

// ParseSchema reads a schema's file, which it keeps.
func ParseSchema(file []byte) (*Schema, error) {
	r := bitio.NewReader(file)
	s := &Schema{Declaration: readDeclaration(&r), File: file}
	switch {
	case r.Broken():
		return nil, connection.ErrMalformed
	case s.Period < time.Microsecond || s.Period > longestPeriod || s.Timeout == 0 || s.Depth == 0:
		return nil, errors.New("the period, the timeout or the depth is out of range")
	}
	var err error
	s.Layouts, err = field.Layouts(s.Classes, s.Planar)
	if err := cmp.Or(err, s.Axes.Check()); err != nil {
		return nil, err
	}
	for _, l := range s.Layouts {
		s.Stride = max(s.Stride, l.SentWidth(true))
	}
	s.ClassBits = uint(bits.Len(uint(len(s.Layouts) - 1)))
	return s, nil
}

const longestPeriod = 2 * time.Hour

func readDeclaration(r *bitio.Reader) (d Declaration) {
	d.Period = time.Duration(r.Bits(56))
	d.Timeout = connection.Microseconds(int64(r.Bits(40)))
	d.Depth = int(r.Bits(4))
	d.Axes = field.Axes(r.Bits(4))
	d.Planar = r.Bool()
	for range r.Bits(7) {
		class := field.Class{Name: readName(r)}
		for range r.Bits(8) {
			f := field.Field{Name: readName(r), Kind: field.Kind(r.Bits(7)), OwnerOnly: r.Bool()}
			if f.Kind != field.Discrete {
				f.Step = math.Float64frombits(r.Bits(64))
			}
			class.Fields = append(class.Fields, f)
		}
		d.Classes = append(d.Classes, class)
	}
	return d
}

func readName(r *bitio.Reader) string {
	name := make([]byte, r.Bits(8))
	for i := range name {
		name[i] = byte(r.Bits(8))
	}
	return string(name)
}

// Ticks returns how long n periods are, in whole microseconds.
func (s *Schema) Ticks(n uint32) time.Duration {
	return (time.Duration(n) * s.Period).Round(time.Microsecond)
}
