// Package replica decides what is drawn of an entity, given the ticks that a receiver holds.
// A receiver draws with it, and a sender rewinds with it, so the two cannot differ.
//
// The recent past is described with masks of 64 bits, in which bit i stands for
// the tick that is i before the newest. That i is the tick's age.
package replica

import (
	"math"
	"math/bits"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// Window is how many ticks are kept.
const Window = field.Window

// NewestAge returns the age of the newest tick in a mask, or [Window] if it is empty.
func NewestAge(mask uint64) int { return bits.TrailingZeros64(mask) }

// OldestAge returns the age of the oldest tick in a mask, or -1 if it is empty.
func OldestAge(mask uint64) int { return bits.Len64(mask) - 1 }

// NewerThan returns the mask of the ticks with a lower age.
func NewerThan(age int) uint64 { return 1<<uint(age) - 1 }

// Has reports whether a mask has the tick of an age.
func Has(mask uint64, age int) bool { return mask>>uint(age)&1 == 1 }

// A Timeline holds the times of the last ticks. Ticks in a pause share one time.
type Timeline struct {
	Tick  uint32 // the newest
	Known uint64
	times [Window]time.Duration
}

// Advance makes a later tick the newest.
func (l *Timeline) Advance(tick uint32) {
	l.Known <<= tick - l.Tick
	l.Tick = tick
}

// Set gives the time of the tick of an age.
func (l *Timeline) Set(age int, t time.Duration) {
	l.Known |= 1 << age
	l.times[(l.Tick-uint32(age))%Window] = t
}

// Time returns the time of the known tick of an age.
func (l *Timeline) Time(age int) time.Duration { return l.times[(l.Tick-uint32(age))%Window] }

// Reached returns the mask of the ticks at or before a time.
func (l *Timeline) Reached(t time.Duration) uint64 {
	for rest := l.Known; rest != 0; rest &= rest - 1 {
		if age := NewestAge(rest); l.Time(age) <= t {
			return math.MaxUint64 << age
		}
	}
	return 0
}

// Paused reports whether the two newest known ticks have the same time.
func (l *Timeline) Paused() bool {
	before := NewestAge(l.Known &^ 1)
	return before < Window && l.Time(before) == l.Time(0)
}

// Fits reports whether a time keeps the timeline in order, for a tick that is some way ahead of the newest.
// That may be negative, but is within the window.
func (l *Timeline) Fits(ahead int32, t time.Duration) bool {
	if ahead > 0 {
		return l.Known == 0 || l.Time(0) <= t
	}
	age := int(-ahead)
	older, newer := NewestAge(l.Known&^NewerThan(age)), OldestAge(l.Known&NewerThan(age+1))
	return (older == Window || l.Time(older) <= t) && (newer < 0 || t <= l.Time(newer))
}
