package shooter

import "github.com/mlreckon/mlreckon/trace"

const (
	doors   = 8
	pickups = 30
)

// addFixtures adds the doors and the pickups, in places where players have been.
func (b *builder) addFixtures(recorded []trace.Track) {
	somewhere := func() trace.Vec {
		samples := recorded[b.rng.IntN(len(recorded))].Samples
		return samples[b.rng.IntN(len(samples))].Pos.Scale(b.scale)
	}
	for range doors {
		b.addDoor(somewhere())
	}
	for range pickups {
		b.addPickup(somewhere())
	}
}

// addDoor adds a door that now and then slides up, waits, and slides down.
func (b *builder) addDoor(shut trace.Vec) {
	const (
		openingRate = 0.1 // times a second
		openTicks   = 2 * ticksPerSecond
		height      = 120
		slide       = 4 // units a tick
	)
	var raised float64
	var closesAt int
	b.add("door", 0, b.ticks, func(tick int) moment {
		if b.happens(openingRate) {
			closesAt = tick + openTicks
		}
		if tick < closesAt {
			raised = min(raised+slide, height)
		} else {
			raised = max(raised-slide, 0)
		}
		return moment{pos: shut.Add(trace.Vec{Z: raised})}
	})
}

// addPickup adds an item whose state is 1 while it can be taken.
func (b *builder) addPickup(pos trace.Vec) {
	const (
		takingRate   = 0.1 // times a second
		respawnTicks = 20 * ticksPerSecond
	)
	var returnsAt int
	b.add("pickup", 0, b.ticks, func(tick int) moment {
		m := moment{pos: pos}
		if tick >= returnsAt {
			m.state = 1
			if b.happens(takingRate) {
				returnsAt = tick + respawnTicks
			}
		}
		return m
	})
}
