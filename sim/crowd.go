package sim

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/trace"
)

// shortestCrowd is the fewest ticks that a crowd may last. In less, the traffic would be mostly spawns.
const shortestCrowd = 30

// Crowd returns one world with n avatars from its start to its end. The tracks of all sources
// are laid end to end and cut into n equal lengths, which play at once. An [Overlay] keeps
// every track whole, and so thins out while its longest ones finish.
func Crowd(sources []trace.Source, n int) trace.Source {
	name := "the crowd of " + trace.Describe(sources)
	return trace.Source{Name: name, Load: func(ctx context.Context) (*trace.Trace, error) {
		if n < 1 || n > MaxOverlay {
			return nil, fmt.Errorf("a crowd has from 1 to %d avatars, not %d", MaxOverlay, n)
		}
		line, err := newOverlay(ctx, name, sources, 1)
		if err != nil {
			return nil, err
		}
		ticks := line.free[0]
		if most := int(ticks / shortestCrowd); n > most {
			return nil, fmt.Errorf("there is too little play for %d avatars at once: it is enough for %d", n, most)
		}
		return fold(line.world, cmp.Or(line.tick, 1), math.Ceil(ticks/float64(n))), nil
	}}
}

// fold cuts a world every so many ticks, and starts each part at time zero.
func fold(world *trace.Trace, tick, length float64) *trace.Trace {
	const slack = 1e-5 // of a tick, for the rounding of times
	folded := *world
	folded.Tracks = nil
	for _, track := range world.Tracks {
		alone := trace.Trace{Columns: world.Columns, Tracks: []trace.Track{track}}
		first, last := alone.Span()
		for part := math.Floor((first/tick + slack) / length); part*length <= last/tick+slack; part++ {
			start := part * length
			for _, cut := range alone.Between((start-slack)*tick, (start+length-slack)*tick).Tracks {
				cut.ID = fmt.Sprintf("%s/%.0f", cut.ID, part+1)
				cut.Samples = slices.Clone(cut.Samples)
				for i := range cut.Samples {
					at := cut.Samples[i].T/tick - start
					if whole := math.Round(at); math.Abs(at-whole) <= slack {
						at = whole // so that steady tracks keep in step
					}
					cut.Samples[i].T = at * tick
				}
				folded.Tracks = append(folded.Tracks, cut)
			}
		}
	}
	slices.SortStableFunc(folded.Tracks, func(a, b trace.Track) int { return cmp.Compare(a.Samples[0].T, b.Samples[0].T) })
	return &folded
}
