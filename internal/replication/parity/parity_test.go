package parity_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/parity"
)

// A plan chooses each packet's parity.
type plan func(*parity.Encoder) (parity.Code, int)

func twoParts(e *parity.Encoder) (parity.Code, int)   { return e.Plan(2) }
func threeParts(e *parity.Encoder) (parity.Code, int) { return e.Plan(3) }
func fourParts(e *parity.Encoder) (parity.Code, int)  { return e.Plan(4) }

// play sends bodies, and returns at which packet each lost one was rebuilt.
func play(t *testing.T, choose plan, bodies [][]byte, lost func(connection.Seq) bool) map[connection.Seq]connection.Seq {
	t.Helper()
	var e parity.Encoder
	var d parity.Decoder
	rebuiltAt := map[connection.Seq]connection.Seq{}
	for i, body := range bodies {
		seq := connection.Seq(i)
		code, size := choose(&e)
		sum := make([]byte, size)
		e.Sum(sum, code)
		e.Add(body)
		if lost(seq) {
			continue
		}
		d.Add(seq, code, sum, body, func(rebuilt connection.Seq, got []byte) {
			if !lost(rebuilt) || !bytes.Equal(bytes.TrimRight(got, "\x00"), bodies[rebuilt]) {
				t.Fatalf("packet %d was rebuilt as %x, and is %x", rebuilt, got, bodies[rebuilt])
			}
			rebuiltAt[rebuilt] = seq
		})
	}
	return rebuiltAt
}

func randomBodies(rng *rand.Rand, n, least, spread int) (bodies [][]byte) {
	for range n {
		body := make([]byte, least+rng.IntN(spread))
		for i := range body {
			body[i] = byte(1 + rng.IntN(255))
		}
		bodies = append(bodies, body)
	}
	return bodies
}

func TestLossesAreRebuiltAsSoonAsThereIsEnoughParity(t *testing.T) {
	bodies := randomBodies(rand.New(rand.NewPCG(1, 1)), 60, 30, 1)
	for name, c := range map[string]struct {
		choose plan
		lost   []connection.Seq
		at     connection.Seq // 0 for never
	}{
		"one, in two parts":        {twoParts, []connection.Seq{20}, 22},
		"one, in three parts":      {threeParts, []connection.Seq{20}, 23},
		"one, in four parts":       {fourParts, []connection.Seq{20}, 24},
		"two in four parts":        {fourParts, []connection.Seq{20, 21}, 29},
		"two in a row":             {twoParts, []connection.Seq{20, 21}, 25},
		"two with one between":     {twoParts, []connection.Seq{20, 22}, 25},
		"two in three parts":       {threeParts, []connection.Seq{20, 21}, 27},
		"three, with a wide span":  {(*parity.Encoder).PlanWidest, []connection.Seq{20, 21, 22}, 31},
		"more than the span holds": {twoParts, []connection.Seq{20, 21, 22, 23, 24}, 0},
	} {
		if got := play(t, c.choose, bodies, func(seq connection.Seq) bool { return slices.Contains(c.lost, seq) })[20]; got != c.at {
			t.Errorf("%s: packet 20 was rebuilt at %d, want %d", name, got, c.at)
		}
	}
}

func TestBodiesOfAnySizeAreRebuiltExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	mixed := func(e *parity.Encoder) (parity.Code, int) { return e.Plan(2 + rng.IntN(50)/49) }
	for _, choose := range []plan{twoParts, threeParts, fourParts, (*parity.Encoder).PlanWidest, mixed} {
		lost := map[connection.Seq]bool{}
		for range 100 {
			lost[connection.Seq(20+rng.IntN(2950))] = true
		}
		rebuilt := play(t, choose, randomBodies(rng, 3000, 1, 40), func(seq connection.Seq) bool { return lost[seq] })
		if 4*len(rebuilt) < 3*len(lost) {
			t.Errorf("only %d of %d were rebuilt", len(rebuilt), len(lost))
		}
	}
}
