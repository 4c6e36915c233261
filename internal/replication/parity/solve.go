package parity

import (
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// Packets says what a receiver has. A sender that knows which packets arrived
// can implement it too, and so learn what the receiver has rebuilt.
type Packets interface {
	// Has reports whether a packet's body has arrived or been rebuilt.
	Has(connection.Seq) bool
	// Code returns the code of a packet's parity, or 0 if that has not arrived.
	Code(connection.Seq) Code
}

// A Recipe rebuilds one packet from the parities of the packets after it.
type Recipe struct {
	parts int
	// factors holds for each part the factor of each parity, once the known bodies are taken from it.
	factors [maxParts][Horizon]byte
}

// A Solver is scratch space for one goroutine.
type Solver struct {
	missing []connection.Seq // the packets whose parts are the unknowns
	rows    [Horizon]equation
}

type equation struct {
	unknowns [(MaxSpan + Horizon) * maxParts]byte // the weight of each
	parities [Horizon]byte                        // how much of each parity it is made of
}

// Repair finds all from the oldest to the newest that can be rebuilt now that one more packet is there.
// It calls rebuilt for each, after which Has must report that packet.
func (s *Solver) Repair(p Packets, added, oldest, newest connection.Seq, rebuilt func(connection.Seq, Recipe)) {
	for seq := max(added-Horizon, oldest); seq < min(added+MaxSpan, newest); seq++ {
		if p.Has(seq) {
			continue
		}
		if recipe, ok := s.Solve(p, seq); ok {
			rebuilt(seq, recipe)
			s.Repair(p, seq, oldest, newest, rebuilt)
		}
	}
}

// Solve reports whether a lost packet can be rebuilt, and how.
func (s *Solver) Solve(p Packets, lost connection.Seq) (Recipe, bool) {
	for parts := 2; parts <= maxParts; parts++ {
		rows := s.equations(p, lost, parts)
		if len(rows) < parts {
			continue
		}
		width := len(s.missing) * parts
		eliminate(rows, width)
		if recipe, ok := recipeOf(rows, width, parts); ok {
			return recipe, true
		}
	}
	return Recipe{}, false
}

// equations returns one for each parity with this many parts. The lost packet's parts are the first unknowns.
func (s *Solver) equations(p Packets, lost connection.Seq, parts int) []equation {
	s.missing = append(s.missing[:0], lost)
	rows := s.rows[:0]
	for i := range Horizon {
		carrier := lost + 1 + connection.Seq(i)
		code := p.Code(carrier)
		if code.Parts() != parts {
			continue
		}
		rows = append(rows, equation{})
		row := &rows[len(rows)-1]
		row.parities[i] = 1
		for back := connection.Seq(1); int(back) <= code.Span(); back++ {
			if p.Has(carrier - back) {
				continue
			}
			first := s.place(carrier-back) * parts
			for part := range parts {
				row.unknowns[first+part] = weight(back, part)
			}
		}
	}
	return rows
}

// place returns a packet's place among the missing, and adds it if it is new.
func (s *Solver) place(seq connection.Seq) int {
	if !slices.Contains(s.missing, seq) {
		s.missing = append(s.missing, seq)
	}
	return slices.Index(s.missing, seq)
}

// eliminate brings the rows to reduced echelon form, except that a leading weight need not be 1.
func eliminate(rows []equation, width int) {
	done := 0
	for column := 0; column < width && done < len(rows); column++ {
		found := done
		for found < len(rows) && rows[found].unknowns[column] == 0 {
			found++
		}
		if found == len(rows) {
			continue
		}
		rows[done], rows[found] = rows[found], rows[done]
		pivot := &rows[done]
		for i := range rows {
			if row := &rows[i]; i != done && row.unknowns[column] != 0 {
				factor := products[row.unknowns[column]][inverse(pivot.unknowns[column])]
				addScaled(row.unknowns[:], pivot.unknowns[:width], factor)
				addScaled(row.parities[:], pivot.parities[:], factor)
			}
		}
		done++
	}
}

// recipeOf succeeds if each of the first rows has its own part as its only unknown.
func recipeOf(rows []equation, width, parts int) (Recipe, bool) {
	recipe := Recipe{parts: parts}
	for part := range parts {
		row := &rows[part]
		for column, w := range row.unknowns[:width] {
			if (w != 0) != (column == part) {
				return Recipe{}, false
			}
		}
		addScaled(recipe.factors[part][:], row.parities[:], inverse(row.unknowns[part]))
	}
	return recipe, true
}
