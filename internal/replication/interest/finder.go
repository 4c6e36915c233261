package interest

import (
	"sync"
	"sync/atomic"

	"github.com/mlreckon/mlreckon/features/spatial"
)

// levels is the number of indexes, each for half the radius of the one before.
// So a view in a crowd looks at few more avatars than it keeps, however far it could see.
const levels = 20

// A finder holds a world's indexes. Each is built by the first view to need it in a tick.
type finder struct {
	indexes [levels]spatial.Index
	built   [levels]atomic.Uint64 // the tick

	building sync.Mutex
	points   []spatial.Point
	listed   uint64 // the tick of points
}

// within appends the avatars within a radius, of at most keepWithin times the world's.
func (w *World) within(hits []spatial.Hit, x, y, radius float64) []spatial.Hit {
	level, widest := 0, keepWithin*w.radius
	for level+1 < levels && radius <= widest/2 {
		level, widest = level+1, widest/2
	}
	if w.built[level].Load() != w.tick {
		w.build(level, widest)
	}
	return w.indexes[level].AppendWithin(hits, x, y, radius)
}

func (w *World) build(level int, radius float64) {
	w.building.Lock()
	defer w.building.Unlock()
	if w.listed != w.tick {
		w.points, w.listed = w.points[:0], w.tick
		for avatar, p := range w.avatars {
			if p.born > 0 {
				w.points = append(w.points, spatial.Point{X: p.x, Y: p.y, Number: int32(avatar)})
			}
		}
	}
	if w.built[level].Load() != w.tick {
		w.indexes[level].Build(w.points, radius)
		w.built[level].Store(w.tick)
	}
}
