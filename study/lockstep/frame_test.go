package lockstep

import (
	"bytes"
	"slices"
	"testing"
)

func TestFramesHaveThePapersSizes(t *testing.T) {
	if empty, one := len(input(1, 0)), len(input(1, 1)); empty != 10 || one != 20 {
		t.Errorf("frames take %d and %d bytes, want 10 and 20", empty, one)
	}
}

// FuzzParser checks that frames encode back to the bytes they came from, that
// the split of a stream changes nothing, and that the parser holds little.
func FuzzParser(f *testing.F) {
	f.Add(slices.Concat(join(7), input(1, 2), input(2, 0)), uint8(3))
	f.Add(input(1, 5)[:25], uint8(0))
	f.Add(input(1, 9), uint8(4))
	f.Add([]byte("GET / HTTP/1.1\r\n"), uint8(1))
	f.Fuzz(func(t *testing.T, stream []byte, split uint8) {
		const limit = 8
		parse := func(chunkSize int) (parsed []byte, failed bool) {
			p := parser{maxCommands: limit}
			for chunk := range slices.Chunk(stream, chunkSize) {
				if p.feed(chunk, func(f frame) error {
					parsed = append(parsed, f.encode()...)
					return nil
				}) != nil {
					return parsed, true
				}
				if len(p.partial) >= headerSize+limit*commandSize {
					t.Fatalf("the parser holds %d bytes", len(p.partial))
				}
			}
			if len(parsed)+len(p.partial) != len(stream) {
				t.Fatalf("of %d bytes, %d were parsed and %d held", len(stream), len(parsed), len(p.partial))
			}
			return parsed, false
		}
		whole, wholeFailed := parse(len(stream) + 1)
		pieces, piecesFailed := parse(int(split) + 1)
		if !bytes.HasPrefix(stream, whole) || !bytes.Equal(whole, pieces) || wholeFailed != piecesFailed {
			t.Errorf("%x parses to %x whole (failed: %v) and %x in pieces (failed: %v)", stream, whole, wholeFailed, pieces, piecesFailed)
		}
	})
}
