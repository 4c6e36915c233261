// Package shooter makes the trace of a 60 Hz arena shooter. It is partly synthetic:
// the players move and turn as in recorded traces, and everything else is made up.
//
// Distances are Quake III's units, of about 3 cm.
package shooter

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

const ticksPerSecond = 60

// Classes returns what the shooter's snapshots carry.
func Classes() []predictor.Class {
	pos := predictor.Field{Name: "pos", Kind: predictor.Vector, Step: 1}
	vel := predictor.Field{Name: "vel", Kind: predictor.Vector, Step: 1}
	angle := func(name string) predictor.Field {
		return predictor.Field{Name: name, Kind: predictor.Angle, Step: 360.0 / 1024}
	}
	discrete := func(name string) predictor.Field { return predictor.Field{Name: name, Kind: predictor.Discrete} }
	return []predictor.Class{
		{Name: "player", Fields: []predictor.Field{
			pos, vel, angle("facing"), angle("pitch"), discrete("health"), discrete("weapon"), discrete("ammo"), discrete("state"),
		}},
		{Name: "projectile", Fields: []predictor.Field{pos, vel, discrete("weapon")}},
		{Name: "impact", Fields: []predictor.Field{pos, discrete("weapon")}},
		{Name: "door", Fields: []predictor.Field{pos}},
		{Name: "pickup", Fields: []predictor.Field{pos, discrete("state")}},
	}
}

// columns names what [values.appendTo] appends.
var columns = []string{"pitch", "health", "weapon", "ammo", "state"}

// values is an entity's fields other than its position, velocity and facing.
type values struct {
	pitch                       float64 // degrees
	health, weapon, ammo, state int
}

func (v values) appendTo(row []float64) []float64 {
	return append(row, v.pitch, float64(v.health), float64(v.weapon), float64(v.ammo), float64(v.state))
}

// Options says what match to make.
type Options struct {
	Players int
	Length  time.Duration
	Scale   float64 // the shooter's units in one of the recording's; 0 means 1
	Seed    uint64
}

// A Match is a shooter's trace.
type Match struct {
	*trace.Trace
	// PlayerTicks counts the samples of players.
	PlayerTicks int
	// Repeated is the share of the players' time that replays a track, because the recording had too few.
	Repeated float64
}

// New returns a match in which each life of a player follows one of some recorded tracks, taken in a random order.
func New(recorded []trace.Track, opts Options) (Match, error) {
	recorded = slices.DeleteFunc(slices.Clone(recorded), func(t trace.Track) bool { return len(t.Samples) < 2 })
	if len(recorded) == 0 {
		return Match{}, errors.New("the shooter needs a track of two samples or more")
	}
	b := &builder{
		rng:   rand.New(rand.NewPCG(opts.Seed, 1)),
		ticks: int(opts.Length * ticksPerSecond / time.Second),
		scale: cmp.Or(opts.Scale, 1),
	}
	b.rng.Shuffle(len(recorded), func(i, j int) { recorded[i], recorded[j] = recorded[j], recorded[i] })
	b.addFixtures(recorded)

	var lives, repeatedTicks int
	for range opts.Players {
		for tick := 0; tick < b.ticks; lives++ {
			lived := b.addLife(recorded[lives%len(recorded)].Samples, tick)
			if lives >= len(recorded) {
				repeatedTicks += lived
			}
			tick += lived
		}
	}
	playerTicks := opts.Players * b.ticks
	return Match{b.trace(), playerTicks, float64(repeatedTicks) / float64(playerTicks)}, nil
}

// A builder gathers the tracks of a match.
type builder struct {
	rng    *rand.Rand
	ticks  int // in the match
	scale  float64
	tracks []trace.Track
}

// happens reports whether something that comes at random, so many times a second, comes on this tick.
func (b *builder) happens(perSecond float64) bool { return b.rng.Float64() < perSecond/ticksPerSecond }

// ticksAbout returns a random time with this mean, of at least one tick.
func (b *builder) ticksAbout(seconds float64) int {
	return 1 + int(b.rng.ExpFloat64()*seconds*ticksPerSecond)
}

// A moment is an entity on one tick.
type moment struct {
	pos, vel trace.Vec
	facing   float64
	values
}

// add adds an entity that lives for some ticks from the first, or until the match ends.
// It calls at for each age in turn, and returns how many ticks the entity lived.
func (b *builder) add(class string, first, ticks int, at func(age int) moment) int {
	ticks = min(ticks, b.ticks-first)
	if ticks <= 0 {
		return 0
	}
	track := trace.Track{
		Class:   class,
		Samples: make([]trace.Sample, ticks),
		Vel:     make([]trace.Vec, ticks),
		Values:  make([]float64, 0, ticks*len(columns)),
	}
	for age := range ticks {
		m := at(age)
		track.Samples[age] = trace.Sample{T: float64(first+age) / ticksPerSecond, Pos: m.pos, Facing: m.facing}
		track.Vel[age] = m.vel
		track.Values = m.appendTo(track.Values)
	}
	b.tracks = append(b.tracks, track)
	return ticks
}

// trace numbers the entities in the order of their spawns, as a game would.
func (b *builder) trace() *trace.Trace {
	slices.SortStableFunc(b.tracks, func(x, y trace.Track) int { return cmp.Compare(x.Samples[0].T, y.Samples[0].T) })
	for i := range b.tracks {
		b.tracks[i].ID = fmt.Sprintf("%07d", i)
	}
	return &trace.Trace{Name: "the shooter", Tracks: b.tracks, Columns: columns, HasZ: true, HasFacing: true, Synthetic: true}
}
