package replica

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// A Cell says what a row of a track is.
type Cell struct {
	Tick  uint32
	Seq   uint32 // the low bits of the packet that brought it
	Class uint8
	Owned bool // it has the fields for the owner only
}

// A Track is what a receiver holds of one slot. The zero value has nothing.
type Track struct {
	Held    uint64 // a packet covered the slot
	Present uint64 // and it had its entity
	Starts  uint64 // the entity came into view or teleported, so nothing carries over from before

	rows *rows // nil until it has had an entity
	// A budget or an outage may leave a slot unsent for longer than the window. It is then drawn as it last was.
	lingers bool
}

// rows has a place for each tick of the window, and then one for the row that lingers.
// A place keeps its row until another is stored there, however old it gets.
type rows struct {
	numbers []int32
	stride  int
	cells   [Window + 1]Cell

	lingeringTime time.Duration
}

const lingering = Window

func (r *rows) at(place uint32) []int32 { return r.numbers[int(place)*r.stride:][:r.stride] }

// Advance moves the masks on by some ticks. Call it before the timeline moves on.
func (t *Track) Advance(l *Timeline, ticks uint32) {
	leaving := t.Held
	if ticks < Window {
		leaving &^= NewerThan(Window - int(ticks))
	}
	age := NewestAge(leaving)
	wasPresent := Has(t.Present, age)
	t.Held <<= ticks
	t.Present <<= ticks
	t.Starts <<= ticks
	if leaving == 0 {
		return
	}
	// No view is older than the window, so a row is of no use if the next one is at its very end.
	t.lingers = wasPresent && !Has(t.Held, Window-1)
	if t.lingers {
		place := (l.Tick - uint32(age)) % Window
		t.rows.lingeringTime = l.Time(age)
		t.rows.cells[lingering] = t.rows.cells[place]
		copy(t.rows.at(lingering), t.rows.at(place))
	}
}

// Store keeps the entity's row of a tick with some age. All rows of a track have the same length.
func (t *Track) Store(age int, cell Cell, row []int32) {
	if t.rows == nil {
		t.rows = &rows{numbers: make([]int32, (Window+1)*len(row)), stride: len(row)}
	}
	t.Held |= 1 << age
	t.Present |= 1 << age
	t.rows.cells[cell.Tick%Window] = cell
	copy(t.rows.at(cell.Tick%Window), row)
}

// ForgetEntity leaves the slot empty at every tick.
func (t *Track) ForgetEntity() { *t = Track{Held: t.Held, rows: t.rows} }

// StopLingering drops the row that has left the window.
func (t *Track) StopLingering() { t.lingers = false }

// Cell returns what was last stored in the place of a tick. Something must have been stored in the track.
func (t *Track) Cell(tick uint32) Cell { return t.rows.cells[tick%Window] }

// Row returns the row of a tick, if the track still has it. It may be older than the window.
func (t *Track) Row(tick uint32) ([]int32, bool) {
	if t.rows == nil || t.Cell(tick).Tick != tick {
		return nil, false
	}
	return t.rows.at(tick % Window), true
}

// History returns what a coder needs to code a tick against some earlier ones.
func (t *Track) History(tick uint32, known uint64) field.History {
	return field.History{Ring: t.rows.numbers, Stride: t.rows.stride, Tick: tick, Known: known}
}
