package entropy_test

import (
	"bytes"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/testkit/fieldtest"
)

// These are a model of one scalar, whose every change is an escape, in each version.
var (
	smallest  = []byte{1, 1, 1, 4, 1, 0, 1, 2, 0, 128, 1, 1, 11, 0, 0, 3, 0, 0, 0, 0}
	smallest2 = []byte{2, 8, 177, 140, 163, 245, 221, 201, 111, 65}
)

func smallestProgram() entropy.Program {
	return entropy.Program{
		Fields: []entropy.Shape{{Kind: field.Scalar, Width: 1}},
		Tables: []entropy.Table{{0, 128}},
		Ops:    []entropy.Op{{Code: entropy.OpCode, A: entropy.Quiet, Tree: &entropy.Tree{}}},
	}
}

func TestBytes(t *testing.T) {
	if m := newModel(t, smallestProgram()); !bytes.Equal(m.Bytes(), smallest2) || m.Hash() != crc32.ChecksumIEEE(smallest2) {
		t.Errorf("got %v with hash %x", m.Bytes(), m.Hash())
	}
}

func TestParseRefusesDamage(t *testing.T) {
	cases := map[string][]byte{
		"version 3":       {3},
		"bytes follow":    append(slices.Clone(smallest2), 0),
		"a number is out": {2, 6, 255, 255, 255, 255, 255, 255},
		"follow its end":  append(slices.Clone(smallest), 0),
		"out of range":    {1, 65},
		"the limit is":    make([]byte, entropy.MaxBytes+1),
		"too deep":        append(slices.Clone(smallest[:len(smallest)-1]), bytes.Repeat([]byte{1}, 100)...),
		"too many tables": append([]byte{1, 64}, bytes.Repeat(slices.Concat([]byte{0, 0, 0x80, 0x40}, make([]byte, 1<<13+1)), 64)...),
	}
	for want, data := range cases {
		if _, err := entropy.Parse(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, whole := range [][]byte{smallest, smallest2} {
		for n := range whole {
			if _, err := entropy.Parse(whole[:n]); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Errorf("%d bytes of version %d gave %v", n, whole[0], err)
			}
		}
	}
}

// A few kilobytes of version 2 can stand for more than version 1 could hold.
func TestAModelOfTooManyNumbersIsRefused(t *testing.T) {
	p := smallestProgram()
	table := append(entropy.Table{0}, bytes.Repeat([]byte{1}, entropy.MaxSymbols-1)...)
	p.Tables = slices.Repeat([]entropy.Table{table}, 6000)
	if _, err := entropy.New([]entropy.Program{p, p, p}); err == nil || !strings.Contains(err.Error(), "too many numbers") {
		t.Errorf("got %v", err)
	}
}

func TestNewRefusesProgramsThatCouldLoseData(t *testing.T) {
	code, leaf := smallestProgram().Ops[0], &entropy.Tree{}
	guess := func(term entropy.Term) entropy.Op {
		return entropy.Op{Code: entropy.OpGuess, Tree: &entropy.Tree{Rules: []entropy.Rule{{Terms: []entropy.Term{term}}, {}}}}
	}
	for i, c := range []struct {
		ops   []entropy.Op
		table entropy.Table
		want  string
	}{
		{want: "never coded"},
		{ops: []entropy.Op{code, code}, want: "op 1: an operand"},
		{ops: []entropy.Op{code, {Code: entropy.OpSwap}}, want: "op 1: an operand"},
		{ops: []entropy.Op{{Code: entropy.OpPast, K: 1}}, want: "an operand"},
		{ops: []entropy.Op{{Code: entropy.OpCurve}}, want: "an operand"},
		{ops: []entropy.Op{{Code: entropy.OpMix, K: 32}}, want: "an operand"},
		{ops: []entropy.Op{{Code: 12}}, want: "out of range"},
		{ops: []entropy.Op{{D: entropy.Inputs}}, want: "no value yet"},
		{ops: []entropy.Op{{Code: entropy.OpCode, Tree: &entropy.Tree{Input: entropy.Inputs, AtMost: leaf, Over: leaf}}}, want: "no value yet"},
		{ops: []entropy.Op{guess(entropy.Term{Input: entropy.Inputs, Weight: 1})}, want: "no value yet"},
		{ops: []entropy.Op{guess(entropy.Term{Weight: entropy.MaxWeight + 1})}, want: "weight"},
		{ops: []entropy.Op{{Code: entropy.OpCode, Tree: &entropy.Tree{Table: 1}}}, want: "missing"},
		{ops: make([]entropy.Op, entropy.MaxRegisters), want: "registers"},
		{table: entropy.Table{0}, want: "add up"},
		{table: entropy.Table{0, 0}, want: "add up"},
		{table: entropy.Table{0, 200, 200}, want: "add up"},
	} {
		p := smallestProgram()
		p.Ops = c.ops
		if c.table != nil {
			p.Tables[0] = c.table
		}
		if _, err := entropy.New([]entropy.Program{p}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
	}
}

func TestMatch(t *testing.T) {
	scalar, vector := fieldtest.Layout(t, "health=1", false), fieldtest.Layout(t, "pos=1", false)
	m, err := entropy.New([]entropy.Program{smallestProgram(), {}, smallestProgram()})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		layouts []*field.Layout
		want    []int
	}{
		"an absent program": {[]*field.Layout{scalar, scalar, scalar}, []int{0, -1, 2}},
		"other shapes":      {[]*field.Layout{vector, vector, scalar}, []int{-1, -1, 2}},
		"fewer classes":     {[]*field.Layout{scalar}, []int{0}},
		"more classes":      {[]*field.Layout{scalar, vector, scalar, scalar}, []int{0, -1, 2, -1}},
	} {
		if got := m.Match(c.layouts); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// Whatever Parse accepts must code without loss.
func FuzzParse(f *testing.F) {
	l := fieldtest.Layout(f, "pos=1,facing=7", true)
	f.Add(smallest)
	f.Add(smallest2)
	for seed := range uint64(3) {
		f.Add(newModel(f, randomProgram(rand.New(rand.NewPCG(seed, 0)), l)).Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := entropy.Parse(data); err == nil && m.Match([]*field.Layout{l})[0] == 0 {
			random := rand.New(rand.NewPCG(1, 0))
			checkRoundTrip(t, random, m, 0, l, fieldtest.Walk(random, l, 20, 0.1))
		}
	})
}
