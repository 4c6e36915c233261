package entropy

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

func TestBitsComeBackInTheFewestBytes(t *testing.T) {
	for _, c := range []struct {
		v    uint32
		n    uint
		want []byte
	}{
		{0, 32, nil},
		{1, 1, []byte{0x80}},
		{0xab, 8, []byte{0xab}},
		{0x12345678, 32, []byte{0x56, 0x78, 0x12, 0x34}},
	} {
		// The zero that the buffer comes with must stay.
		e := NewEncoder([]byte{0})
		symbols, _ := AppendBits(nil, c.v, c.n)
		e.Put(symbols)
		got := e.Finish()[1:]
		if d := NewDecoder(got); !bytes.Equal(got, c.want) || d.Bits(c.n) != c.v {
			t.Errorf("%d bits of %#x gave %x, want %x", c.n, c.v, got, c.want)
		}
	}
}

func TestSymbolsComeBackWithinTheirCost(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		symbols, cost := make([]Symbol, random.IntN(60)), 0
		for i := range symbols {
			size := max(1, random.IntN(total)>>random.IntN(16))
			// Shares at the top of the range make long carries.
			start := min(random.IntN(2*total), total-size)
			symbols[i] = Symbol{uint16(start), uint16(size)}
			cost += int(costOf(uint32(size)))
		}
		e := NewEncoder(nil)
		e.Put(symbols)
		data := e.Finish()
		if 8*CostPerBit*(len(data)-1) >= cost {
			t.Fatalf("seed %d: %d bytes for a cost of %d", seed, len(data), cost)
		}
		d := NewDecoder(data)
		for i, s := range symbols {
			if point := d.peek(); point-uint32(s.start) >= uint32(s.size) || d.Broken() {
				t.Fatalf("seed %d: symbol %d is %v, but the point is %d", seed, i, s, point)
			}
			d.take(uint32(s.start), uint32(s.size))
		}
	}
}

func TestCostIsATightUpperBound(t *testing.T) {
	for size := uint32(1); size < total; size++ {
		ideal := -CostPerBit * math.Log2(float64(size)/total*(1-1.0/total))
		if over := float64(costOf(size)) - ideal; over < -1e-9 || over > 1.01 {
			t.Fatalf("a share of %d costs %d, and ideally %v", size, costOf(size), ideal)
		}
	}
}

func TestDecoderBreaksInTheUnusedEndOfTheRange(t *testing.T) {
	d := NewDecoder(bytes.Repeat([]byte{0xff}, 16))
	for range 8 {
		d.peek()
		d.take(3, total-3)
	}
	if !d.Broken() {
		t.Error("not broken")
	}
}
