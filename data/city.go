package data

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"github.com/mlreckon/mlreckon/trace"
)

// CitySeed is the seed of the day that the demo uses.
const CitySeed = 1

const (
	cityName       = "synthetic demo city"
	cityEpoch      = 63429523200 // 2011-01-01 in WoWPosition's seconds since the year 1
	secondsPerHour = 3600
	secondsPerDay  = 24 * secondsPerHour

	firstID      = 1001 // with four digits each, ids sort the same as text and as numbers
	inTownAtOpen = 14   // of hour 0's avatars, those who are there from the first second
)

// arrivals is the number of avatars who come in each hour. The day starts at
// the evening peak. Hours 0 and 8 have about the crowds of the two hours that
// the two-phase predictor's authors studied.
var arrivals = [24]int{164, 105, 68, 42, 28, 22, 22, 28, 42, 34, 33, 34, 36, 38, 40, 42, 46, 50, 54, 60, 66, 74, 84, 90}

// City generates a synthetic day in a town that fills the middle of Ironforge's
// map: about 1,300 avatars run errands to [CityNPCs], and are sampled once a
// second with a few gaps. Hour 0 is busy and hour 8 quiet. The same seed gives
// the same day.
func City(seed uint64) *trace.Trace {
	tr := &trace.Trace{Name: cityName, HasZ: true, HasFacing: true, Synthetic: true, Yards: true}
	var scratch []trace.Sample
	for i, second := range arrivalTimes(rand.New(rand.NewPCG(seed, 0))) {
		id := firstID + i
		v := visit{walker: newWalker(rand.New(rand.NewPCG(seed, uint64(id))), second), town: demoTown()}
		v.rides = v.chance(0.6)
		v.samples = scratch[:0]
		scratch = v.run(second == 0)
		tr.Tracks = append(tr.Tracks, trace.Track{ID: strconv.Itoa(id), Samples: slices.Clone(scratch)})
	}
	return tr
}

// arrivalTimes returns the second of the day at which each avatar comes, in order.
func arrivalTimes(rng *rand.Rand) []int {
	var seconds []int
	for hour, n := range arrivals {
		for range n {
			seconds = append(seconds, hour*secondsPerHour+rng.IntN(secondsPerHour))
		}
	}
	clear(seconds[:inTownAtOpen])
	slices.Sort(seconds)
	return seconds
}

// CitySource returns a source that generates [City] once, when it is first loaded.
func CitySource(seed uint64) trace.Source {
	city := sync.OnceValue(func() *trace.Trace { return City(seed) })
	return trace.Source{Name: cityName, Load: func(context.Context) (*trace.Trace, error) { return city(), nil }}
}

// CityNPCs returns the NPCs of the synthetic city, in world coordinates.
// They are the same for every seed, and have all of [Functions].
func CityNPCs() []trace.NPC {
	var npcs []trace.NPC
	for _, p := range demoTown().posts {
		npcs = append(npcs, p.npc)
	}
	return npcs
}
