// Package lane carries a stream of bytes inside unreliable packets, once and in order.
package lane

import (
	"bytes"

	"github.com/mlreckon/mlreckon/internal/fifo"
)

// Window is how far past its first unacknowledged byte a sender goes.
const Window = 256 << 10

// The states of a byte.
const (
	unsent = iota
	flying
	arrived
)

// A Sender holds the bytes of a stream until they are acknowledged. The zero value is at offset 0.
type Sender struct {
	data   fifo.Queue[byte]
	states fifo.Queue[byte] // of each byte in data
	base   int64            // the offset of the first
	unsent int
}

// A Span is the bytes of a stream from one offset up to another.
type Span struct{ From, To int64 }

// Write adds bytes to the stream.
func (s *Sender) Write(data []byte) {
	for _, b := range data {
		s.data.Push(b)
		s.states.Push(unsent)
	}
	s.unsent += len(data)
}

// Backlog returns the number of bytes from the first unacknowledged one on.
func (s *Sender) Backlog() int { return s.data.Len() }

// Waiting reports whether [Sender.Next] has something to give.
func (s *Sender) Waiting() bool { return s.firstUnsent() >= 0 }

func (s *Sender) window() []byte { return s.states.All()[:min(s.states.Len(), Window)] }

func (s *Sender) firstUnsent() int {
	if s.unsent == 0 {
		return -1
	}
	return bytes.IndexByte(s.window(), unsent)
}

// Next takes at most limit bytes to send. Some must be waiting. They are valid until the next write.
func (s *Sender) Next(limit int) (Span, []byte) {
	from, states := s.firstUnsent(), s.window()
	to := from
	for to < len(states) && to-from < limit && states[to] == unsent {
		states[to] = flying
		to++
	}
	s.unsent -= to - from
	return Span{s.base + int64(from), s.base + int64(to)}, s.data.All()[from:to]
}

// Arrived takes in the ack of some bytes.
func (s *Sender) Arrived(span Span) {
	s.mark(span, arrived)
	states := s.states.All()
	done := 0
	for done < len(states) && states[done] == arrived {
		done++
	}
	s.data.Pop(done)
	s.states.Pop(done)
	s.base += int64(done)
}

// Lost has some bytes sent again, unless they have arrived.
func (s *Sender) Lost(span Span) { s.mark(span, unsent) }

// Retry has all unacknowledged bytes sent again.
func (s *Sender) Retry() { s.Lost(Span{s.base, s.base + int64(s.Backlog())}) }

func (s *Sender) mark(span Span, state byte) {
	states := s.states.All()
	for i := max(span.From-s.base, 0); i < span.To-s.base; i++ {
		switch states[i] {
		case arrived:
			continue
		case unsent:
			s.unsent--
		}
		states[i] = state
		if state == unsent {
			s.unsent++
		}
	}
}
