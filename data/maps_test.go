package data_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/data"
)

func ExampleMap_ToMap() {
	m, err := data.MapNamed("Ironforge")
	if err != nil {
		fmt.Println(err)
		return
	}
	mapX, mapY := m.ToMap(-4840.67, -857.09)
	fmt.Printf("%.2f, %.2f\n", mapX, mapY)
	// Output: 18.15, 51.45
}

func TestToWorldUndoesToMap(t *testing.T) {
	const tolerance = 1e-9
	for _, name := range data.MapNames() {
		m, err := data.MapNamed(strings.ToUpper(name))
		if err != nil {
			t.Fatal(err)
		}
		if x, y := m.ToWorld(0, 0); x != m.Top || y != m.Left {
			t.Errorf("%s: the top left corner is at (%v, %v)", name, x, y)
		}
		if x, y := m.ToMap(m.ToWorld(12.5, 80)); math.Hypot(x-12.5, y-80) > tolerance {
			t.Errorf("%s: (12.5, 80) came back as (%v, %v)", name, x, y)
		}
	}
}

func TestUnknownMapListsTheKnownOnes(t *testing.T) {
	_, err := data.MapNamed("atlantis")
	const want = `unknown map "atlantis": the maps are ironforge, orgrimmar, stormwind`
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
