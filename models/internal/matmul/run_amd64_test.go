//go:build !purego

package matmul

import "testing"

// Run prefers AVX-512, which would leave these tiles untested.
func TestAVX2MatchesPortable(t *testing.T) {
	if !hasAVX2 {
		t.Skip("the processor has no AVX2")
	}
	checkAgainstPortable(t, func(p *Product) { p.tiled(false) })
}
