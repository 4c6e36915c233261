package data

import (
	"fmt"
	"strings"
)

// A Map is the part of the world that a World of Warcraft city map shows.
//
// World coordinates are yards, with +x north and +y west. Map coordinates run
// from 0 to 100, rightwards and downwards from the top left corner. They are
// not square, so measure distances and angles in the world.
type Map struct {
	Name        string
	Left, Right float64 // world y of the west and east edges
	Top, Bottom float64 // world x of the north and south edges
}

// mapSpan is the map coordinate of the right and bottom edges.
const mapSpan = 100

var (
	ironforge = Map{Name: "ironforge", Left: -713.5914, Right: -1504.2164, Top: -4569.2412, Bottom: -5096.8457}
	stormwind = Map{Name: "stormwind", Left: 1722.9166, Right: -14.5833, Top: -7995.833, Bottom: -9154.166}
	// Orgrimmar as rebuilt for Cataclysm.
	orgrimmar = Map{Name: "orgrimmar", Left: -3506.354, Right: -5245.729, Top: 2486.6667, Bottom: 1327.0833}

	knownMaps = []Map{ironforge, orgrimmar, stormwind}
)

// MapNames returns the names that [MapNamed] knows, in alphabetical order.
func MapNames() []string {
	names := make([]string, len(knownMaps))
	for i, m := range knownMaps {
		names[i] = m.Name
	}
	return names
}

// MapNamed returns the map with the given name, in any letter case.
func MapNamed(name string) (Map, error) {
	for _, m := range knownMaps {
		if strings.EqualFold(m.Name, name) {
			return m, nil
		}
	}
	return Map{}, fmt.Errorf("unknown map %q: the maps are %s", name, strings.Join(MapNames(), ", "))
}

// ToWorld converts map coordinates to world coordinates.
func (m Map) ToWorld(mapX, mapY float64) (x, y float64) {
	return m.Top - mapY*(m.Top-m.Bottom)/mapSpan, m.Left - mapX*(m.Left-m.Right)/mapSpan
}

// ToMap converts world coordinates to map coordinates. A point off the map
// gives a coordinate below 0 or above 100.
func (m Map) ToMap(x, y float64) (mapX, mapY float64) {
	return mapSpan * (m.Left - y) / (m.Left - m.Right), mapSpan * (m.Top - x) / (m.Top - m.Bottom)
}
