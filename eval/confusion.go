package eval

import (
	"math"

	"github.com/sjwhitworth/golearn/evaluation"
)

// Phase 1's classes.
const (
	hitClass  = "hit"
	missClass = "miss"
)

// A Confusion counts rows by what dead reckoning did and what phase 1 said:
// MissAsHit is the misses that phase 1 took for hits.
type Confusion struct {
	HitAsHit   int `json:"hit_as_hit"`
	HitAsMiss  int `json:"hit_as_miss"`
	MissAsHit  int `json:"miss_as_hit"`
	MissAsMiss int `json:"miss_as_miss"`
}

// Matrix returns c for golearn's metrics. Its classes are "hit" and "miss".
func (c Confusion) Matrix() evaluation.ConfusionMatrix {
	return evaluation.ConfusionMatrix{
		hitClass:  {hitClass: c.HitAsHit, missClass: c.HitAsMiss},
		missClass: {hitClass: c.MissAsHit, missClass: c.MissAsMiss},
	}
}

func (c *Confusion) count(hit, saysHit bool) {
	switch {
	case hit && saysHit:
		c.HitAsHit++
	case hit:
		c.HitAsMiss++
	case saysHit:
		c.MissAsHit++
	default:
		c.MissAsMiss++
	}
}

func (c *Confusion) merge(d Confusion) {
	c.HitAsHit += d.HitAsHit
	c.HitAsMiss += d.HitAsMiss
	c.MissAsHit += d.MissAsHit
	c.MissAsMiss += d.MissAsMiss
}

func (c Confusion) agreed() int   { return c.HitAsHit + c.MissAsMiss }
func (c Confusion) hits() int     { return c.HitAsHit + c.HitAsMiss }
func (c Confusion) misses() int   { return c.MissAsHit + c.MissAsMiss }
func (c Confusion) rows() int     { return c.hits() + c.misses() }
func (c Confusion) passedOn() int { return c.HitAsMiss + c.MissAsMiss }

// orZero turns a share of no rows, which is NaN, into 0.
func orZero(share float64) float64 {
	if math.IsNaN(share) {
		return 0
	}
	return share
}
