package entropy_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/testkit/fieldtest"
)

// An author writes random programs that are valid.
type author struct {
	*rand.Rand
	program   entropy.Program
	registers int
}

func (a *author) number() int32              { return int32(a.Uint32()) >> a.IntN(32) }
func (a *author) register() entropy.Register { return entropy.Register(a.IntN(a.registers)) }

func (a *author) tree(depth int, rules int) *entropy.Tree {
	if depth > 0 && a.IntN(4) > 0 {
		return &entropy.Tree{Input: a.register(), Threshold: a.number() >> 8, AtMost: a.tree(depth-1, rules), Over: a.tree(depth-1, rules)}
	}
	leaf := &entropy.Tree{Table: a.IntN(len(a.program.Tables))}
	for range rules {
		leaf.Rules = append(leaf.Rules, entropy.Rule{Bias: a.number(), Terms: []entropy.Term{{Input: a.register(), Weight: a.number() >> 14}}})
	}
	return leaf
}

func randomProgram(random *rand.Rand, l *field.Layout) entropy.Program {
	a := &author{random, entropy.Program{Fields: entropy.Shapes(l)}, int(entropy.Inputs) + entropy.CurvePoints}
	for range entropy.CurvePoints {
		a.program.Constants = append(a.program.Constants, a.number())
	}
	for _, symbols := range []int{2, 20, entropy.MaxSymbols} {
		table := make(entropy.Table, symbols)
		for i := range table {
			table[i] = uint8(1 + a.IntN(16))
		}
		table[a.IntN(symbols)] = 0
		a.program.Tables = append(a.program.Tables, table)
	}
	for uncoded := a.Perm(l.Width); len(uncoded) > 0; {
		op := entropy.Op{
			Code: entropy.Opcode(a.IntN(int(entropy.OpCode) + 1)), K: uint8(uncoded[0]), J: uint8(uncoded[a.IntN(len(uncoded))]),
			A: a.register(), B: a.register(), C: a.register(), D: a.register(),
		}
		switch op.Code {
		case entropy.OpCurve:
			op.B = entropy.Inputs
		case entropy.OpPast:
			op.J %= entropy.PastValues + 1
		case entropy.OpGuess:
			op.Tree = a.tree(3, 2)
		case entropy.OpCode:
			op.Tree = a.tree(3, 0)
			uncoded = uncoded[1:]
		case entropy.OpStill:
			op.Tree = a.tree(3, 0)
		default:
		}
		a.program.Ops = append(a.program.Ops, op)
		a.registers += op.Results()
	}
	return a.program
}

func newModel(tb testing.TB, programs ...entropy.Program) *entropy.Model {
	tb.Helper()
	m, err := entropy.New(programs)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestAnyModelCodesAnyRows(t *testing.T) {
	layouts := []*field.Layout{fieldtest.Layout(t, fieldtest.EveryKind, false), fieldtest.Layout(t, "pos=1,facing=7", true)}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := newModel(t, randomProgram(random, layouts[0]), randomProgram(random, layouts[1]))
		for class, l := range layouts {
			checkRoundTrip(t, random, m, class, l, fieldtest.Walk(random, l, 100, float64(seed%3)/10))
		}
	}
}

// checkRoundTrip codes rows in one packet. The receiver has only the rows that the coder says it uses.
func checkRoundTrip(t *testing.T, random *rand.Rand, m *entropy.Model, class int, l *field.Layout, rows []int32) {
	t.Helper()
	var sender, receiver entropy.Coder
	e, costs, known := entropy.NewEncoder(nil), 0, make([]uint64, len(rows)/l.Width)
	for tick := 1; tick < len(known); tick++ {
		known[tick] = fieldtest.Known(random, tick)
		symbols, cost := sender.Symbols(nil, m, class, l, fieldtest.History(random, l, rows, tick, known[tick]), rows[tick*l.Width:])
		e.Put(symbols)
		costs += cost
	}
	packet := e.Finish()
	if 8*entropy.CostPerBit*(len(packet)-1) >= costs {
		t.Fatalf("%d bytes for a cost of %d", len(packet), costs)
	}
	d, got := entropy.NewDecoder(packet), make([]int32, l.Width)
	for tick := 1; tick < len(known); tick++ {
		receiver.Read(&d, m, class, l, fieldtest.History(random, l, rows, tick, entropy.Used(known[tick])), got)
		if want := rows[tick*l.Width:][:l.Width]; !slices.Equal(got, want) || d.Broken() {
			t.Fatalf("tick %d: got %v, want %v", tick, got, want)
		}
	}
}

func TestOps(t *testing.T) {
	const a, b, c, d, curve = entropy.Inputs, entropy.Inputs + 1, entropy.Inputs + 2, entropy.Inputs + 3, entropy.Inputs + 4
	constants := []int32{-7, 3, 2, 1 << 30}
	for i := range int32(entropy.CurvePoints) {
		constants = append(constants, i*i)
	}
	guess := &entropy.Tree{Input: b, Threshold: 2, AtMost: &entropy.Tree{}, Over: &entropy.Tree{Rules: []entropy.Rule{
		{Bias: 30, Terms: []entropy.Term{{Input: a, Weight: 100}}}, {Bias: 5},
	}}}
	l := fieldtest.Layout(t, "hp=1,facing=1", false)
	// Tick 7 is coded at a lag of 2, with tick 3 lost.
	rows := []int32{0, 0, 1, 0, 3, 0, 99, 99, 8, 358, 12, 1, 99, 99, 15, 359}
	h := fieldtest.History(rand.New(rand.NewPCG(1, 1)), l, rows, 7, 0b1110110)
	for name, c := range map[string]struct {
		ops  []entropy.Op
		want []int32
	}{
		"inputs": {[]entropy.Op{{A: entropy.Lag, B: entropy.Quiet}, {A: entropy.Rows, B: entropy.Gap}}, []int32{2, 4}},
		"size":   {[]entropy.Op{{Code: entropy.OpSize, A: a, B: b, C: c}}, []int32{12}},
		"mix":    {[]entropy.Op{{Code: entropy.OpMix, A: a, B: b, C: c, D: d, K: 1}}, []int32{1<<30 - 11, 3 - 1<<29}},
		"ratio":  {[]entropy.Op{{Code: entropy.OpRatio, A: a, B: b, C: c}, {Code: entropy.OpRatio, A: b, B: b, C: a}}, []int32{-10, 0}},
		"pick":   {[]entropy.Op{{Code: entropy.OpPick, A: a, B: b, C: c}, {Code: entropy.OpPick, A: d, B: b, C: c}}, []int32{3, 2}},
		"curve":  {[]entropy.Op{{Code: entropy.OpCurve, A: a, B: curve}, {Code: entropy.OpCurve, A: d, B: curve}}, []int32{1022, 4095}},
		"past":   {[]entropy.Op{{Code: entropy.OpPast, J: entropy.PastValues}}, []int32{12, 8, 5, 5, 4, 2, 2, 3, 8, 3, 3}},
		"mirror": {[]entropy.Op{{Code: entropy.OpFlip, A: a, K: 1}, {Code: entropy.OpSwap, A: a, J: 1}, {Code: entropy.OpPast, J: 2}}, []int32{-1, -6}},
		"guess":  {[]entropy.Op{{Code: entropy.OpGuess, Tree: guess}}, []int32{27, 5, 3}},
		"code":   {[]entropy.Op{{Code: entropy.OpCode, K: 1, A: b}}, []int32{-2, -35, 35}},
	} {
		draft, err := entropy.NewDraft(&entropy.Program{Fields: entropy.Shapes(l), Constants: constants, Ops: c.ops})
		if err != nil {
			t.Fatal(name, err)
		}
		if got := new(entropy.Coder).Registers(draft, l, h, rows[14:])[curve+entropy.CurvePoints:]; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestCodingAllocatesNothing(t *testing.T) {
	random, l := rand.New(rand.NewPCG(1, 0)), fieldtest.Layout(t, fieldtest.EveryKind, false)
	m, rows := newModel(t, randomProgram(random, l)), fieldtest.Walk(random, l, 60, 0.1)
	h := fieldtest.History(random, l, rows, 59, 0b1101110)
	coder, symbols, buf, row := new(entropy.Coder), make([]entropy.Symbol, 0, 100), make([]byte, 0, 200), make([]int32, l.Width)
	if n := testing.AllocsPerRun(10, func() {
		e := entropy.NewEncoder(buf)
		symbols, _ = coder.Symbols(symbols[:0], m, 0, l, h, rows[59*l.Width:])
		e.Put(symbols)
		d := entropy.NewDecoder(e.Finish())
		coder.Read(&d, m, 0, l, h, row)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff}, uint64(1))
	l := fieldtest.Layout(f, "facing=7,pos=1", false)
	f.Fuzz(func(t *testing.T, packet []byte, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		m, rows := newModel(t, randomProgram(random, l)), fieldtest.Walk(random, l, 50, 0.2)
		coder, d, row := new(entropy.Coder), entropy.NewDecoder(packet), make([]int32, l.Width)
		for range 10 {
			coder.Read(&d, m, 0, l, fieldtest.History(random, l, rows, 50, fieldtest.Known(random, 50)), row)
			if turn := uint32(l.Turns[0]); uint32(row[0]) > turn {
				t.Errorf("an angle of %d in a turn of %d", row[0], turn)
			}
		}
	})
}
