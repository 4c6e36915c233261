package entropy

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/mlreckon/mlreckon/internal/pace"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// MaxBytes is the size of the largest model.
const MaxBytes = 4 << 20

// A Model is a checked program for each class. It is read-only, so goroutines may share it.
type Model struct {
	classes []*machine
	bytes   []byte
	hash    uint32
}

// New returns the model that has these programs, one for each class.
// The zero Program stands for a class that the model does not code.
func New(programs []Program) (*Model, error) { return NewPaced(programs, nil) }

// NewPaced is [New] for a job that has a meter.
func NewPaced(programs []Program, meter *pace.Meter) (*Model, error) {
	return parse(encode(programs, meter), meter)
}

// Parse reads what [Model.Bytes] returned. Any model that it accepts codes every row without loss.
func Parse(data []byte) (*Model, error) { return parse(data, nil) }

func parse(data []byte, meter *pace.Meter) (*Model, error) {
	programs, err := decode(data, meter)
	if err != nil {
		return nil, fmt.Errorf("entropy model: %w", err)
	}
	m := &Model{bytes: slices.Clone(data), hash: crc32.ChecksumIEEE(data)}
	for class := range programs {
		p, err := compile(&programs[class], meter)
		if err == nil && slices.Contains(p.uncoded, true) {
			err = errors.New("a number is never coded")
		}
		if err != nil {
			return nil, fmt.Errorf("entropy model: class %d: %w", class, err)
		}
		m.classes = append(m.classes, p)
	}
	return m, nil
}

// Bytes returns the model as it is stored and sent. The caller must not change them.
func (m *Model) Bytes() []byte { return slices.Clip(m.bytes) }

// Hash returns the CRC-32 (IEEE) of the model's bytes.
func (m *Model) Hash() uint32 { return m.hash }

// Match returns, for each class, the index of the program that codes it, or -1 if there is none.
// A program codes the class in the same place, if their fields have the same shapes. Names and
// steps may differ from those that it was fitted on, which costs only bytes.
func (m *Model) Match(layouts []*field.Layout) []int {
	programs := make([]int, len(layouts))
	for class, l := range layouts {
		programs[class] = -1
		if class < len(m.classes) && slices.Equal(m.classes[class].shapes, Shapes(l)) {
			programs[class] = class
		}
	}
	return programs
}

// CodesAny reports whether the model has a program for any of these classes.
func (m *Model) CodesAny(layouts []*field.Layout) bool {
	return slices.ContainsFunc(m.Match(layouts), func(program int) bool { return program >= 0 })
}
