package parallel_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/internal/parallel"
)

func TestMapMergesInOrderAndReturnsTheFirstError(t *testing.T) {
	items := make([]float64, 100)
	for i := range items {
		items[i] = float64(i)
	}
	errLow, errHigh := errors.New("60"), errors.New("61")
	var merged []float64
	err := parallel.Map(t.Context(), items, func(_ context.Context, item float64) (float64, error) {
		return item, map[float64]error{60: errLow, 61: errHigh}[item]
	}, func(item float64) error {
		merged = append(merged, item)
		return nil
	})
	if !errors.Is(err, errLow) || !slices.Equal(merged, items[:60]) {
		t.Errorf("got error %v after merging %v", err, merged)
	}
}
