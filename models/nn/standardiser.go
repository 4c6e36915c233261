package nn

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/mlreckon/mlreckon/models/internal/packed"
)

// Clip bounds a standardised input, in standard deviations, so that a value
// far outside the training data cannot drive a network to extremes.
const Clip = 5

// Standardiser gives each input a mean of zero and a deviation of one. It is
// safe for concurrent use.
type Standardiser struct {
	Mean  packed.Array[float32] `json:"mean"`
	Scale packed.Array[float32] `json:"scale"` // one over the deviation; zero for an input that never varied
}

// FitStandardiser measures rows of the given number of inputs. It calls fill
// for each row in order. Values that are not finite are left out.
func FitStandardiser(inputs, rows int, fill func(i int, x []float32)) *Standardiser {
	// Sums are taken about the first value, which keeps a small spread round a
	// large mean from cancelling.
	moments := make([]struct{ n, origin, sum, squares float64 }, inputs)
	x := make([]float32, inputs)
	for i := range rows {
		fill(i, x)
		for j, v := range x {
			if v-v != 0 {
				continue
			}
			m := &moments[j]
			if m.n == 0 {
				m.origin = float64(v)
			}
			d := float64(v) - m.origin
			m.n++
			m.sum += d
			m.squares += d * d
		}
	}
	s := &Standardiser{Mean: make([]float32, inputs), Scale: make([]float32, inputs)}
	for j, m := range moments {
		if m.n == 0 {
			continue
		}
		shift := m.sum / m.n
		s.Mean[j] = float32(m.origin + shift)
		if scale := 1 / math.Sqrt(m.squares/m.n-shift*shift); scale < math.MaxFloat32 {
			s.Scale[j] = float32(scale)
		}
	}
	return s
}

// Inputs is the length of a row.
func (s *Standardiser) Inputs() int { return len(s.Mean) }

// Apply standardises x in place and clips it to ±[Clip]. NaN becomes zero,
// which stands for the mean.
func (s *Standardiser) Apply(x []float32) {
	x = x[:len(s.Mean)]
	scale := s.Scale[:len(s.Mean)]
	for j, mean := range s.Mean {
		v := (x[j] - mean) * scale[j]
		switch {
		case v*v <= Clip*Clip:
		case v > 0:
			v = Clip
		case v < 0:
			v = -Clip
		default:
			v = 0
		}
		x[j] = v
	}
}

// UnmarshalJSON implements [json.Unmarshaler]. It refuses values that are not
// finite.
func (s *Standardiser) UnmarshalJSON(data []byte) error {
	type unchecked Standardiser
	if err := json.Unmarshal(data, (*unchecked)(s)); err != nil {
		return fmt.Errorf("standardiser: %w", err)
	}
	if len(s.Mean) != len(s.Scale) {
		return fmt.Errorf("standardiser: %d means but %d scales", len(s.Mean), len(s.Scale))
	}
	return nil
}
