package parity

import "github.com/mlreckon/mlreckon/internal/replication/connection"

// An Encoder keeps a sender's last bodies. The zero value has sent none.
type Encoder struct {
	bodies [MaxSpan][]byte
	count  int
}

// Add takes in the body of the packet just sent. It is empty if that packet is not protected.
func (e *Encoder) Add(body []byte) {
	place := &e.bodies[e.count%MaxSpan]
	*place = append((*place)[:0], body...)
	e.count++
}

func (e *Encoder) body(back int) []byte { return e.bodies[(e.count+MaxSpan-back)%MaxSpan] }

// Plan returns the code and the size of the next packet's parity, for bodies of 2 to 4 parts.
//
// A parity is as long as the longest part that it covers. It always covers enough packets to repair
// a lone loss. It covers more, which repairs several losses, where that adds little to its size.
func (e *Encoder) Plan(parts int) (code Code, size int) {
	affordable := 0
	for c := Code(1); c < Codes; c++ {
		if c.Parts() != parts {
			continue
		}
		longest := e.longestPart(c)
		if code == 0 {
			affordable = longest + longest/8 + 1
		}
		if longest <= affordable {
			code, size = c, longest
		}
	}
	if size == 0 {
		return 0, 0
	}
	return code, size
}

// PlanWidest is [Encoder.Plan] for a sender with several packets a tick, which meets several losses more often.
func (e *Encoder) PlanWidest() (code Code, size int) {
	size = e.longestPart(widest)
	if size == 0 {
		return 0, 0
	}
	return widest, size
}

func (e *Encoder) longestPart(c Code) int {
	longest := 0
	for back := 1; back <= c.Span(); back++ {
		longest = max(longest, len(e.body(back)))
	}
	return (longest + c.Parts() - 1) / c.Parts()
}

// Sum writes the planned parity to dst, which has its size.
func (e *Encoder) Sum(dst []byte, c Code) {
	clear(dst)
	for back := 1; back <= c.Span(); back++ {
		addBody(dst, e.body(back), connection.Seq(back), c.Parts())
	}
}
