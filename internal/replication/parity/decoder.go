package parity

import (
	"math/bits"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// kept is how many packets a decoder holds. It is far more than the horizon, as packets overtake each other.
const kept = 256

// A Decoder keeps a receiver's last packets, and rebuilds lost ones. The zero value has none.
type Decoder struct {
	packets [kept]stored
	newest  connection.Seq
	room    int // a power of two that holds the largest packet so far
	solver  Solver

	rest, body []byte // scratch
}

type stored struct {
	seq    connection.Seq
	has    bool
	code   Code
	bytes  []byte // the parity, then the body
	bodyAt int
}

func (d *Decoder) at(seq connection.Seq) *stored { return &d.packets[uint64(seq)%kept] }

// Has implements [Packets].
func (d *Decoder) Has(seq connection.Seq) bool {
	p := d.at(seq)
	return p.has && p.seq == seq
}

// Code implements [Packets].
func (d *Decoder) Code(seq connection.Seq) Code {
	if !d.Has(seq) {
		return 0
	}
	return d.at(seq).code
}

// Add takes in a packet, whose body is empty unless it is protected. It calls rebuilt with each
// body that can now be rebuilt. That may have zeros added at its end, and is valid during the call.
func (d *Decoder) Add(seq connection.Seq, code Code, parity, body []byte, rebuilt func(connection.Seq, []byte)) {
	d.newest = max(d.newest, seq)
	if seq <= d.newest-kept+MaxSpan+Horizon {
		return
	}
	d.store(seq, code, parity, body)
	d.solver.Repair(d, seq, d.newest-kept+1, d.newest, func(lost connection.Seq, recipe Recipe) {
		d.rebuild(lost, &recipe)
		d.store(lost, 0, nil, d.body)
		if len(d.body) > 0 {
			rebuilt(lost, d.body)
		}
	})
}

func (d *Decoder) store(seq connection.Seq, code Code, parity, body []byte) {
	p := d.at(seq)
	size := len(parity) + len(body)
	if size > 0 {
		d.room = max(d.room, 1<<bits.Len(uint(size-1)))
		p.bytes = slices.Grow(p.bytes[:0], d.room)
	}
	*p = stored{seq: seq, has: true, code: code, bytes: append(append(p.bytes[:0], parity...), body...), bodyAt: len(parity)}
}

// rebuild sets d.body. It is empty if all its bytes are zero, as an unprotected packet's are.
func (d *Decoder) rebuild(lost connection.Seq, recipe *Recipe) {
	d.body = d.body[:0]
	for i := range Horizon {
		carrier := lost + 1 + connection.Seq(i)
		if d.Code(carrier).Parts() != recipe.parts {
			continue
		}
		rest := d.withoutKnown(carrier)
		for len(d.body) < len(rest)*recipe.parts {
			d.body = append(d.body, 0)
		}
		for part := range recipe.parts {
			times := &products[recipe.factors[part][i]]
			for at, v := range rest {
				d.body[at*recipe.parts+part] ^= times[v]
			}
		}
	}
	if !slices.ContainsFunc(d.body, func(b byte) bool { return b != 0 }) {
		d.body = d.body[:0]
	}
}

// withoutKnown returns a packet's parity, less the bodies that the decoder has.
func (d *Decoder) withoutKnown(carrier connection.Seq) []byte {
	p := d.at(carrier)
	d.rest = append(d.rest[:0], p.bytes[:p.bodyAt]...)
	for back := connection.Seq(1); int(back) <= p.code.Span(); back++ {
		if known := d.at(carrier - back); d.Has(carrier - back) {
			addBody(d.rest, known.bytes[known.bodyAt:], back, p.code.Parts())
		}
	}
	return d.rest
}
