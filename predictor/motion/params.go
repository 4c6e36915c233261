package motion

import (
	"fmt"
	"time"

	"github.com/mlreckon/mlreckon/features"
)

// Params are what a model holds: a rule's numbers, or all that was learned.
// They are stored as JSON, and never change once in use.
type Params interface {
	// Validate reports whether parameters that were read from a file can be used.
	Validate() error
	// Start returns a predictor for one sender.
	Start(Settings) Predictor
}

// Tunable parameters are a pointer to a struct with numbers that training chooses.
type Tunable interface {
	Params
	Dials(Settings) []Dial
}

// A Dial is one number of some parameters, and the values to try for it.
type Dial struct {
	Value  *float64
	Trials []float64
}

// Try returns a dial whose trials are multiples of a unit.
func Try(value *float64, unit float64, multiples ...float64) Dial {
	for i := range multiples {
		multiples[i] *= unit
	}
	return Dial{value, multiples}
}

// A Range is the bounds within which a stored number must lie.
type Range struct {
	Name             string
	Value, Low, High float64
}

// Within returns a range.
func Within(name string, value, low, high float64) Range { return Range{name, value, low, high} }

// Check reports the first number that is out of its range.
func Check(ranges ...Range) error {
	for _, r := range ranges {
		if !(r.Value >= r.Low && r.Value <= r.High) {
			return fmt.Errorf("its %s is %g, outside %g to %g", r.Name, r.Value, r.Low, r.High)
		}
	}
	return nil
}

// Settings are those of a sender's Config that bear on its updates, with their defaults.
type Settings struct {
	Threshold, AngleThreshold, Rate, TeleportSpeed float64
	Tick, Heartbeat, Lookahead                     time.Duration
	Planar                                         bool
}

// PosStep returns the step in which positions are sent.
func (s Settings) PosStep() float64 { return s.Threshold / 16 }

// Period returns the longest time between updates of an avatar.
func (s Settings) Period() time.Duration {
	if s.Rate > 0 {
		return time.Duration(float64(time.Second) / s.Rate).Truncate(time.Microsecond)
	}
	return s.Heartbeat.Truncate(time.Microsecond)
}

// Timeout returns how long an avatar lasts with no update, or with no observation.
func (s Settings) Timeout() time.Duration {
	return max(3*max(s.Period(), s.Heartbeat, s.Tick), time.Second)
}

// World returns the options of the world that the sender keeps, so that training
// can read features exactly as the sender will.
func (s Settings) World(needs features.Needs) features.WorldOptions {
	return features.WorldOptions{
		Needs: needs, Tick: s.Tick.Seconds(), Lookahead: s.Lookahead.Seconds(), Planar: s.Planar,
		StillSpeed: FineSteps().Vel * s.Threshold / 2, TeleportSpeed: s.TeleportSpeed,
	}
}
