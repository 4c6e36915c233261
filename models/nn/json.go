package nn

import (
	"encoding/json"
	"fmt"

	"github.com/mlreckon/mlreckon/models/internal/packed"
)

type savedNet struct {
	Sizes []int `json:"sizes"`
	// Params holds, for each layer, a row of weights an input and then the biases.
	Params packed.Array[float32] `json:"params"`
}

// MarshalJSON implements [json.Marshaler].
func (n *Net) MarshalJSON() ([]byte, error) {
	saved := savedNet{Sizes: n.sizes}
	for _, l := range n.layers {
		for i := range l.in + 1 {
			saved.Params = append(saved.Params, l.row(n.params, i)...)
		}
	}
	return json.Marshal(saved)
}

// UnmarshalJSON implements [json.Unmarshaler]. It refuses weights that are not
// finite or do not fit the sizes, and allocates in proportion to len(data).
func (n *Net) UnmarshalJSON(data []byte) error {
	var saved savedNet
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("network: %w", err)
	}
	if !saved.consistent() {
		return fmt.Errorf("network: %d weights do not fit its %d layer sizes", len(saved.Params), len(saved.Sizes))
	}
	*n = *zeroNet(saved.Sizes)
	rest := saved.Params
	for _, l := range n.layers {
		for i := range l.in + 1 {
			rest = rest[copy(l.row(n.params, i), rest):]
		}
	}
	return nil
}

func (s savedNet) consistent() bool {
	if len(s.Sizes) < 2 {
		return false
	}
	left := len(s.Params)
	for k, out := range s.Sizes[1:] {
		in := s.Sizes[k]
		// Dividing, since the product of two absurd sizes can overflow.
		if in < 1 || out < 1 || in >= left/out {
			return false
		}
		left -= (in + 1) * out
	}
	return left == 0
}
