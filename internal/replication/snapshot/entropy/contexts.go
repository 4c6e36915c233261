package entropy

// contexts holds one context for each meaning that a number has in a model of version 2.
// The format's page lists them under the same names.
type contexts struct {
	count context

	onCurve             [2]context // by the last constant's flag
	constant, curveMiss context

	symbols, rest context
	firstRoot     [FirstMiss]context // by symbol
	root          [9]context         // by the binary digits in the root before it

	code        context
	k, j        [opcodes]context
	operandKind [opcodes][4]context
	operand     context
	fixed       context

	isQuestion, inputKind, input, threshold, table context

	rules [2]ruleContexts // for the guess and its scale
}

type ruleContexts struct{ bias, terms, termKind, term, odd, shift context }

// The ways to name a register.
const (
	unusedRegister = iota // register 0, which also fills the operands that an op does not use
	fixedRegister         // an input or a constant, by its number
	resultRegister        // by how far it is before the op's own results
)

// A position is how far a writer or reader has come in a class.
type position struct {
	results   Register // the first register after the constants
	next      int      // the first result of the op at hand
	nextTable int      // one over the highest table that a leaf has named
}

// A curve's points are smooth, so the last three constants may foretell the next.
type lastConstants [3]int32

func (l *lastConstants) next() int32 { return 3*(l[0]-l[1]) + l[2] }

func (l *lastConstants) push(v int32) { *l = lastConstants{v, l[0], l[1]} }

func startOfOps(p *Program) position {
	results := Inputs + Register(len(p.Constants))
	return position{results: results, next: int(results)}
}
