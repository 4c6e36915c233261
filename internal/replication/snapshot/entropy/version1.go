package entropy

import (
	"encoding/binary"
	"math"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A varintReader reads a model of version 1, whose every number is a varint.
type varintReader struct {
	check
	rest []byte
}

func readVersion1(data []byte) ([]Program, error) {
	r := &varintReader{rest: data}
	programs := readList(&r.check, r.number(field.MaxClasses), r.program)
	if len(r.rest) > 0 {
		r.fail(overlong)
	}
	return programs, r.err
}

func (r *varintReader) number(limit uint32) uint32 {
	v, n := binary.Uvarint(r.rest)
	switch {
	case r.err != nil:
	case n == 0:
		r.fail(cutShort)
	case n < 0 || n > binary.MaxVarintLen32 || v > uint64(limit):
		r.fail(outOfRange)
	default:
		r.rest = r.rest[n:]
		return uint32(v)
	}
	return 0
}

func (r *varintReader) signed() int32 {
	return int32(bitio.Unzigzag(uint64(r.number(math.MaxUint32))))
}

func (r *varintReader) small() uint8       { return uint8(r.number(math.MaxUint8)) }
func (r *varintReader) register() Register { return Register(r.number(MaxRegisters - 1)) }
func (r *varintReader) shape() Shape {
	return Shape{field.Kind(r.small()), int(r.number(maxShapeWidth))}
}
func (r *varintReader) term() Term { return Term{r.register(), r.signed()} }

func (r *varintReader) program() (p Program) {
	p.Fields = readList(&r.check, r.number(field.MaxFields), r.shape)
	p.Constants = readList(&r.check, r.number(MaxRegisters), r.signed)
	p.Tables = readList(&r.check, r.number(maxTables), r.table)
	p.Ops = readList(&r.check, r.number(maxOps), r.op)
	return p
}

func (r *varintReader) table() Table {
	r.countPart()
	return readList(&r.check, r.number(MaxSymbols), r.small)
}

func (r *varintReader) op() Op {
	op := Op{Code: Opcode(r.small()), K: r.small(), J: r.small(), A: r.register(), B: r.register(), C: r.register(), D: r.register()}
	if op.Code.hasTree() {
		op.Tree = r.tree(op.Code, 0)
	}
	return op
}

// tree reads a question as an odd number and a leaf as an even one.
func (r *varintReader) tree(code Opcode, depth int) *Tree {
	r.countNode(depth)
	head := r.number(2*max(MaxRegisters, maxTables) - 1)
	if head%2 == 1 {
		return &Tree{Input: Register(head / 2), Threshold: r.signed(), AtMost: r.tree(code, depth+1), Over: r.tree(code, depth+1)}
	}
	if code == OpGuess {
		return &Tree{Rules: []Rule{r.rule(), r.rule()}}
	}
	return &Tree{Table: int(head / 2)}
}

func (r *varintReader) rule() Rule {
	bias := r.signed()
	return Rule{bias, readList(&r.check, r.number(MaxTerms), r.term)}
}
