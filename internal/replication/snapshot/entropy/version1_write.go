package entropy

import "encoding/binary"

// A varintWriter appends a model's numbers as varints.
type varintWriter []byte

func (w *varintWriter) count(v int)    { *w = binary.AppendUvarint(*w, uint64(v)) }
func (w *varintWriter) signed(v int32) { *w = binary.AppendVarint(*w, int64(v)) }

func writeList[T any](w *varintWriter, list []T, write func(T)) {
	w.count(len(list))
	for _, item := range list {
		write(item)
	}
}

func writeVersion1(programs []Program) []byte {
	w := &varintWriter{1}
	writeList(w, programs, func(p Program) {
		writeList(w, p.Fields, func(s Shape) { w.count(int(s.Kind)); w.count(s.Width) })
		writeList(w, p.Constants, w.signed)
		writeList(w, p.Tables, func(t Table) { writeList(w, t, func(root uint8) { w.count(int(root)) }) })
		writeList(w, p.Ops, w.op)
	})
	return *w
}

func (w *varintWriter) op(op Op) {
	for _, v := range [...]int{int(op.Code), int(op.K), int(op.J), int(op.A), int(op.B), int(op.C), int(op.D)} {
		w.count(v)
	}
	if op.Tree != nil {
		w.tree(op.Tree)
	}
}

// tree writes a question as an odd number and a leaf as an even one, so that most leaves take a byte.
func (w *varintWriter) tree(t *Tree) {
	if t.Over != nil {
		w.count(2*int(t.Input) + 1)
		w.signed(t.Threshold)
		w.tree(t.AtMost)
		w.tree(t.Over)
		return
	}
	w.count(2 * t.Table)
	for _, rule := range t.Rules {
		w.signed(rule.Bias)
		writeList(w, rule.Terms, func(t Term) { w.count(int(t.Input)); w.signed(t.Weight) })
	}
}
