package fit

import (
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
)

// prune drops the ops, steps and constants that no tree came to use, and renumbers the registers.
func prune(p entropy.Program) entropy.Program {
	end := int(entropy.Inputs) + len(p.Constants)
	for i := range p.Ops {
		end += p.Ops[i].Results()
	}
	used := make([]bool, end)
	var kept []entropy.Op
	for _, op := range slices.Backward(p.Ops) {
		results := used[end-op.Results() : end]
		end -= len(results)
		if op.Code == entropy.OpPast {
			for op.J > 0 && !results[op.J-1] {
				op.J--
			}
		}
		if len(results) > 0 && op.Code != entropy.OpCode && !slices.Contains(results, true) {
			continue
		}
		for i := range op.Results() {
			results[i] = true
		}
		operands(&op, func(r *register) { used[*r] = true })
		for i := 1; op.Code == entropy.OpCurve && i < entropy.CurvePoints; i++ {
			used[int(op.B)+i] = true
		}
		kept = append(kept, op)
	}
	slices.Reverse(kept)

	pruned := entropy.Program{Fields: p.Fields, Tables: p.Tables, Ops: kept}
	renumbered, next := make([]register, len(used)), register(0)
	for r := range used {
		if constant := r - int(entropy.Inputs); constant < 0 || used[r] {
			renumbered[r] = next
			next++
			if constant >= 0 && constant < len(p.Constants) {
				pruned.Constants = append(pruned.Constants, p.Constants[constant])
			}
		}
	}
	for i := range kept {
		operands(&kept[i], func(r *register) { *r = renumbered[*r] })
	}
	return pruned
}

// operands visits every register that an op and its tree name.
func operands(op *entropy.Op, visit func(*register)) {
	for _, r := range []*register{&op.A, &op.B, &op.C, &op.D} {
		visit(r)
	}
	var walk func(*entropy.Tree)
	walk = func(t *entropy.Tree) {
		if t == nil {
			return
		}
		visit(&t.Input)
		for _, rule := range t.Rules {
			for i := range rule.Terms {
				visit(&rule.Terms[i].Input)
			}
		}
		walk(t.AtMost)
		walk(t.Over)
	}
	walk(op.Tree)
}
