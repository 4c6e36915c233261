// Package delta codes an entity's snapshot as engines do: as its difference
// from a guess made from the three newest acknowledged snapshots. It needs no
// training. The predictor and the codes are those of Unity's Netcode for
// Entities. The framing is ours, and lighter, so this is not Unity's whole scheme.
package delta

import (
	"math/bits"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// Used returns the bits of a history's Known that the coder reads.
// Histories of an entity that agree on them give the same record.
func Used(known uint64) uint64 {
	second := known & (known - 1)
	third := second & (second - 1)
	if third == 0 {
		return known & -known
	}
	return known ^ third&(third-1)
}

// baselines are the three newest acknowledged rows, newest first, and the ticks between them.
type baselines struct {
	b0, b1, b2      []int32
	lag, gap0, gap1 int64
}

func (b *baselines) find(h *field.History, width int) {
	second := h.Known & (h.Known - 1)
	third := second & (second - 1)
	age0 := bits.TrailingZeros64(h.Known) + 1
	b.b0 = h.Row(age0, width)
	if third == 0 {
		b.b1, b.b2, b.lag, b.gap0, b.gap1 = b.b0, b.b0, 1, 1, 1
		return
	}
	age1, age2 := bits.TrailingZeros64(second)+1, bits.TrailingZeros64(third)+1
	b.b1, b.b2 = h.Row(age1, width), h.Row(age2, width)
	b.lag, b.gap0, b.gap1 = int64(age0), int64(age1-age0), int64(age2-age1)
}

// guess returns the change expected since b0, given the last two steps: steady motion
// if that would have beaten standing still last time, and otherwise none.
func (b *baselines) guess(step0, step1 int32) int32 {
	last := int64(step0) * b.gap1
	miss := last - int64(step1)*b.gap0
	change := int64(step0) * b.lag
	if b.gap0 != 1 {
		change /= b.gap0
	}
	if max(miss, -miss) >= max(last, -last) {
		change = 0
	}
	return int32(change)
}

// Write codes a row against the history.
func Write(w *bitio.Writer, l *field.Layout, h *field.History, values []int32) {
	var b baselines
	b.find(h, l.Width)
	for f := range l.Spans {
		span := &l.Spans[f]
		var misses [4]int32
		var missed int32
		for i := span.First; i < span.End; i++ {
			miss := values[i] - b.b0[i]
			switch turn := span.Turn; {
			case turn != 0:
				guess := b.guess(turn.Wrap(b.b0[i]-b.b1[i]), turn.Wrap(b.b1[i]-b.b2[i]))
				miss = turn.Change(b.b0[i], values[i])
				if guess != 0 {
					miss = turn.Wrap(miss - guess)
				}
			case span.Kind != field.Discrete:
				miss -= b.guess(b.b0[i]-b.b1[i], b.b1[i]-b.b2[i])
			}
			misses[(i-span.First)&3] = miss
			missed |= miss
		}
		w.Bool(missed != 0)
		if missed != 0 {
			for _, miss := range misses[:span.End-span.First] {
				writeNumber(w, miss)
			}
		}
	}
}

// Read reads into dst what [Write] wrote. Dst must not be a known row of the history.
func Read(r *bitio.Reader, l *field.Layout, h *field.History, dst []int32) {
	var b baselines
	b.find(h, l.Width)
	for f := range l.Spans {
		span := &l.Spans[f]
		missed := r.Bool()
		for i := span.First; i < span.End; i++ {
			var change int32
			if missed {
				change = readNumber(r)
			}
			switch turn := span.Turn; {
			case turn != 0:
				change += b.guess(turn.Wrap(b.b0[i]-b.b1[i]), turn.Wrap(b.b1[i]-b.b2[i]))
			case span.Kind != field.Discrete:
				change += b.guess(b.b0[i]-b.b1[i], b.b1[i]-b.b2[i])
			}
			dst[i] = span.Turn.Add(b.b0[i], change)
		}
	}
}

// WriteWhole codes a row with no history.
func WriteWhole(w *bitio.Writer, l *field.Layout, values []int32) {
	for _, span := range l.Spans {
		for _, v := range values[span.First:span.End] {
			if span.Turn != 0 {
				w.Bits(uint64(v), angleBits(span.Turn))
			} else {
				writeNumber(w, v)
			}
		}
	}
}

// ReadWhole reads into dst what [WriteWhole] wrote. An angle past its turn breaks the reader.
func ReadWhole(r *bitio.Reader, l *field.Layout, dst []int32) {
	for _, span := range l.Spans {
		for i := span.First; i < span.End; i++ {
			if span.Turn == 0 {
				dst[i] = readNumber(r)
				continue
			}
			dst[i] = int32(r.Bits(angleBits(span.Turn)))
			if dst[i] > int32(span.Turn) {
				dst[i] = 0
				r.Break()
			}
		}
	}
}

// WriteNear codes a row with no history of its own. Its first field is coded against another entity's.
func WriteNear(w *bitio.Writer, l *field.Layout, other *field.History, values []int32) {
	first, rest := splitFirst(l)
	Write(w, &first, other, values)
	WriteWhole(w, &rest, values)
}

// ReadNear reads into dst what [WriteNear] wrote.
func ReadNear(r *bitio.Reader, l *field.Layout, other *field.History, dst []int32) {
	first, rest := splitFirst(l)
	Read(r, &first, other, dst)
	ReadWhole(r, &rest, dst)
}

func splitFirst(l *field.Layout) (first, rest field.Layout) {
	return field.Layout{Width: l.Spans[0].End, Spans: l.Spans[:1]}, field.Layout{Width: l.Width, Spans: l.Spans[1:]}
}

func angleBits(t field.Turn) uint { return uint(bits.Len32(uint32(t))) }
