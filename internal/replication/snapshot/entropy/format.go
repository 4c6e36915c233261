package entropy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

const (
	version = 1
	// MaxTreeDepth bounds the time that a record takes, and a reader's recursion.
	MaxTreeDepth = 32
	maxOps       = MaxRegisters
	maxTables    = 1 << 13 // in a class
	maxParts     = 1 << 18 // tables, questions and leaves in a model; each takes far more memory than bytes
)

// A writer appends a model's numbers as varints.
type writer []byte

func (w *writer) count(v int)    { *w = binary.AppendUvarint(*w, uint64(v)) }
func (w *writer) signed(v int32) { *w = binary.AppendVarint(*w, int64(v)) }

func writeList[T any](w *writer, list []T, write func(T)) {
	w.count(len(list))
	for _, item := range list {
		write(item)
	}
}

func encode(programs []Program) []byte {
	w := &writer{version}
	writeList(w, programs, func(p Program) {
		writeList(w, p.Fields, func(s Shape) { w.count(int(s.Kind)); w.count(s.Width) })
		writeList(w, p.Constants, w.signed)
		writeList(w, p.Tables, func(t Table) { writeList(w, t, func(root uint8) { w.count(int(root)) }) })
		writeList(w, p.Ops, w.op)
	})
	return *w
}

func (w *writer) op(op Op) {
	for _, v := range [...]int{int(op.Code), int(op.K), int(op.J), int(op.A), int(op.B), int(op.C), int(op.D)} {
		w.count(v)
	}
	if op.Tree != nil {
		w.tree(op.Tree)
	}
}

// Size returns the bytes that a tree takes in a model.
func (t *Tree) Size() int {
	var w writer
	w.tree(t)
	return len(w)
}

// tree writes a question as an odd number and a leaf as an even one, so that most leaves take a byte.
func (w *writer) tree(t *Tree) {
	if t.Over != nil {
		w.count(2*int(t.Input) + 1)
		w.signed(t.Threshold)
		w.tree(t.AtMost)
		w.tree(t.Over)
		return
	}
	w.count(2 * t.Table)
	for _, rule := range t.Rules {
		w.signed(rule.Bias)
		writeList(w, rule.Terms, func(t Term) { w.count(int(t.Input)); w.signed(t.Weight) })
	}
}

// A reader reads a model's numbers. After an error it gives zeros, which end every list and tree.
type reader struct {
	rest  []byte
	err   error
	parts int
}

func (r *reader) countPart() {
	if r.parts++; r.parts > maxParts {
		r.fail("it has too many tables and leaves")
	}
}

func (r *reader) fail(cause string) {
	if r.err == nil {
		r.rest, r.err = nil, errors.New(cause)
	}
}

func (r *reader) number(limit uint32) uint32 {
	v, n := binary.Uvarint(r.rest)
	switch {
	case n == 0:
		r.fail("it is cut short")
	case n < 0 || n > binary.MaxVarintLen32 || v > uint64(limit):
		r.fail("a number is out of range")
	default:
		r.rest = r.rest[n:]
		return uint32(v)
	}
	return 0
}

func (r *reader) signed() int32 {
	v := r.number(math.MaxUint32)
	return int32(v>>1) ^ -int32(v&1)
}

func (r *reader) small() uint8       { return uint8(r.number(math.MaxUint8)) }
func (r *reader) register() Register { return Register(r.number(MaxRegisters - 1)) }

// readList grows its result as it reads, so a false length cannot claim memory.
func readList[T any](r *reader, limit uint32, read func() T) (list []T) {
	for n := r.number(limit); n > 0 && r.err == nil; n-- {
		list = append(list, read())
	}
	return list
}

func decode(data []byte) ([]Program, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(data), MaxBytes)
	}
	r := &reader{rest: data}
	if v := r.small(); r.err == nil && v != version {
		return nil, fmt.Errorf("it is of version %d, and this build reads version %d", v, version)
	}
	programs := readList(r, field.MaxClasses, func() Program {
		return Program{
			Fields:    readList(r, field.MaxFields, func() Shape { return Shape{field.Kind(r.small()), int(r.number(4))} }),
			Constants: readList(r, MaxRegisters, r.signed),
			Tables:    readList(r, maxTables, r.table),
			Ops:       readList(r, maxOps, r.op),
		}
	})
	if len(r.rest) > 0 {
		r.fail("bytes follow its end")
	}
	return programs, r.err
}

func (r *reader) table() Table {
	r.countPart()
	return readList(r, MaxSymbols, r.small)
}

func (r *reader) op() Op {
	op := Op{Code: Opcode(r.small()), K: r.small(), J: r.small(), A: r.register(), B: r.register(), C: r.register(), D: r.register()}
	switch op.Code {
	case OpGuess:
		op.Tree = r.tree(2, 0)
	case OpStill, OpCode:
		op.Tree = r.tree(0, 0)
	default:
	}
	return op
}

func (r *reader) tree(rules, depth int) *Tree {
	if r.countPart(); depth > MaxTreeDepth {
		r.fail("a tree is too deep")
	}
	head := r.number(2*max(MaxRegisters, maxTables) - 1)
	if head&1 != 0 {
		return &Tree{Input: Register(head >> 1), Threshold: r.signed(), AtMost: r.tree(rules, depth+1), Over: r.tree(rules, depth+1)}
	}
	t := &Tree{Table: int(head >> 1)}
	for range rules {
		t.Rules = append(t.Rules, Rule{r.signed(), readList(r, MaxTerms, func() Term { return Term{r.register(), r.signed()} })})
	}
	return t
}
