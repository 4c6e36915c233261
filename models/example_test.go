package models_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/mlreckon/mlreckon/models"
)

// Walkers go where they face, except that a third of them turn about. The mean
// of the two would be right for nobody.
func Example() {
	table := &models.Table{
		Attrs: []models.Attribute{{Name: "facing", Kind: models.Angle}},
		Cols:  make([][]float32, 1),
	}
	var headings []float32
	for i := range 600 {
		facing := float32(i-300) / 100
		table.Cols[0] = append(table.Cols[0], facing)
		headings = append(headings, facing+math.Pi*float32(i%3/2))
	}

	const tolerance, seed = 15 * math.Pi / 180, 1
	model, err := models.Bagging{}.FitAngle(context.Background(), table, headings, tolerance, seed)
	if err != nil {
		log.Fatal(err)
	}
	scratch := model.NewScratch()
	for _, facing := range []float32{-2, 0.5} {
		fmt.Printf("facing %.1f: heading %.1f\n", facing, model.Predict([]float32{facing}, scratch))
	}
	// Output:
	// facing -2.0: heading -2.0
	// facing 0.5: heading 0.5
}
