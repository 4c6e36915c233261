package entropy

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/mlreckon/mlreckon/internal/pace"
)

const (
	// version is that of the models that are written. Version 1 is still read.
	version = 2
	// MaxTreeDepth bounds the time that a record takes, and a reader's recursion.
	MaxTreeDepth = 32
	maxOps       = MaxRegisters
	maxTables    = 1 << 13 // in a class
	maxParts     = 1 << 18 // tables, questions and leaves in a model; each takes far more memory than bytes
	maxNumbers   = 1 << 22 // in a model
)

// The causes that both versions give.
const (
	cutShort   = "it is cut short"
	outOfRange = "a number is out of range"
	overlong   = "bytes follow its end"
)

func decode(data []byte, meter *pace.Meter) ([]Program, error) {
	switch {
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(data), MaxBytes)
	case len(data) == 0:
		return nil, errors.New(cutShort)
	case data[0] == 1:
		return readVersion1(data[1:])
	case data[0] != version:
		return nil, fmt.Errorf("it is of version %d, and this build reads versions 1 to %d", data[0], version)
	}
	// The range decoder reads zeros past the end, so only the length shows that bytes are missing.
	length, n := binary.Uvarint(data[1:])
	if n < 0 || n > binary.MaxVarintLen32 {
		return nil, errors.New(outOfRange)
	}
	body := data[1+n:]
	switch {
	case n == 0 || length > uint64(len(body)):
		return nil, errors.New(cutShort)
	case length < uint64(len(body)):
		return nil, errors.New(overlong)
	}
	return readPrograms(body, meter)
}

func encode(programs []Program, meter *pace.Meter) []byte {
	body := writePrograms(programs, meter)
	return append(binary.AppendUvarint([]byte{version}, uint64(len(body))), body...)
}

// A check holds a reader to the limits. After the first error a reader gives zeros, which end every list and tree.
type check struct {
	err   error
	parts int
}

func (c *check) fail(cause string) {
	if c.err == nil {
		c.err = errors.New(cause)
	}
}

func (c *check) countPart() {
	c.parts++
	if c.parts > maxParts {
		c.fail("it has too many tables and leaves")
	}
}

func (c *check) countNode(depth int) {
	c.countPart()
	if depth > MaxTreeDepth {
		c.fail("a tree is too deep")
	}
}

// readList grows its result as it reads, so a false length cannot claim memory.
func readList[T any](c *check, length uint32, read func() T) (list []T) {
	for ; length > 0 && c.err == nil; length-- {
		list = append(list, read())
	}
	return list
}
