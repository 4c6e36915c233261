package snapshot

import (
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// A codebook is a way to code records, and what it has lately cost on this sender's play.
type codebook struct {
	model    *entropy.Model // nil for delta's codes alone
	programs []int          // the model's for each class; -1 leaves a class to delta's codes
	number   uint16         // tells it from the sender's others
	// withdrawn says that the game wants it used no more.
	withdrawn bool
	used      atomic.Uint32 // the last tick at which a peer needed it

	samples int
	// Recent sums of bits, over the same records.
	bits, deltaBits float64
	byLag           [lagSteps]lagCost // at a lag of 2, 4, 8 and so on
}

const lagSteps = 5

// A lagCost is the recent bits of some records at one lag, and at a lag of 1.
type lagCost struct{ bits, nearestBits float64 }

const (
	// enoughSamples is how many records tell a model's saving.
	enoughSamples = 128
	sampleMemory  = 1024

	// Records sampled a second: for a new codebook, and once it is known.
	eagerSampling, steadySampling = 256, 32
	// mostSampled is the largest share of the records that is sampled steadily.
	mostSampled = 1.0 / 8
)

func (c *codebook) hash() uint32 {
	if c.model == nil {
		return 0
	}
	return c.model.Hash()
}

// measured reports whether [codebook.overDelta] can be trusted.
func (c *codebook) measured() bool { return c.model == nil || c.samples >= enoughSamples }

// useless reports whether it has so far saved nothing. That shows in far fewer records than how much it saves.
func (c *codebook) useless() bool { return c.model != nil && c.samples >= 4 && c.overDelta() == 1 }

// overDelta returns its size over that of delta's codes, at most 1: a packet falls back to those.
func (c *codebook) overDelta() float64 {
	if c.model == nil || c.deltaBits == 0 {
		return 1
	}
	return min(c.bits/c.deltaBits, 1)
}

// cost returns the size of a record that builds on a tick some way back, over that of one that builds on the last.
func (c *codebook) cost(lag float64) float64 {
	below, belowLag := 1.0, 1.0
	for _, step := range c.byLag {
		above := step.bits / step.nearestBits
		if lag <= 2*belowLag {
			return below + (above-below)*(lag-belowLag)/belowLag
		}
		below, belowLag = above, 2*belowLag
	}
	return below
}

// models holds a sender's codebooks.
type models struct {
	layouts      []*field.Layout
	engineDeltas bool

	delta           *codebook
	loaded, learned *codebook // on offer to peers, or nil
	all             []*codebook
	count           uint16

	// longestLag is the longest whose cost a peer has asked for. No longer one is measured.
	longestLag atomic.Int32
	credit     float64 // samples that are due
	cursor     int     // the index of the entity that was sampled last
}

func (ms *models) start(layouts []*field.Layout, engineDeltas bool) {
	ms.layouts = layouts
	ms.engineDeltas = engineDeltas
	ms.delta = ms.codebookOf(nil)
}

// codebookOf returns the codebook of a model, which is new unless a peer still uses it.
func (ms *models) codebookOf(m *entropy.Model) *codebook {
	for _, c := range ms.all {
		if m != nil && c.hash() == m.Hash() {
			c.withdrawn = false
			return c
		}
	}
	// The others all but start afresh too, so that they are compared with the new one on the same records.
	const kept = 0.02
	for _, c := range ms.all {
		c.bits *= kept
		c.deltaBits *= kept
	}
	ms.count++
	c := &codebook{model: m, programs: slices.Repeat([]int{-1}, len(ms.layouts)), number: ms.count}
	if m != nil {
		c.programs = m.Match(ms.layouts)
	}
	// Until it is measured, the cost grows with the lag as it does in real games.
	const priorBits, priorGrowth = 100, 0.55
	for i := range c.byLag {
		c.byLag[i] = lagCost{priorBits * math.Pow(float64(int(2)<<i), priorGrowth), priorBits}
	}
	ms.all = append(ms.all, c)
	return c
}

// SetModel offers peers a model that the game has loaded, or withdraws all such if it is nil.
// With engineDeltas, packets build only on acknowledged ones, and have no parity.
func (s *Sender) SetModel(m *entropy.Model, engineDeltas bool) error {
	ms := &s.models
	switch {
	case m == nil:
		for _, c := range ms.all {
			c.withdrawn = c != ms.delta && c != ms.learned
		}
		ms.loaded = nil
	case !m.CodesAny(ms.layouts):
		return errors.New("it was trained for other fields than those of every class")
	default:
		ms.loaded = ms.codebookOf(m)
	}
	ms.engineDeltas = engineDeltas
	return nil
}

// SetLearned offers peers a model that was learned from this game's play, beside any loaded one. Nil withdraws it.
func (s *Sender) SetLearned(m *entropy.Model) {
	ms := &s.models
	switch {
	case m != nil:
		ms.learned = ms.codebookOf(m)
	case ms.learned != nil:
		ms.learned.withdrawn = true
		ms.learned = nil
	}
}

// LearnedIsBest reports whether a learned model is on offer, and is known to beat any loaded one.
func (s *Sender) LearnedIsBest() bool {
	learned, loaded := s.models.learned, s.models.loaded
	if learned == nil || loaded == nil {
		return learned != nil
	}
	return learned.measured() && loaded.measured() && learned.overDelta() < loaded.overDelta()
}

// measureModels codes a few entities of the newest snapshot with each codebook in use.
func (s *Sender) measureModels() {
	const unusedTicks = 4 * window
	ms := &s.models
	ms.all = slices.DeleteFunc(ms.all, func(c *codebook) bool {
		return c != ms.delta && c != ms.loaded && c != ms.learned && s.line.Tick-c.used.Load() > unusedTicks
	})
	longestLag := int(ms.longestLag.Load())
	if len(s.updated) == 0 || len(s.peers) == 0 || len(ms.all) == 1 && longestLag == 0 {
		return
	}
	seconds, records := min(s.Period(), time.Second/4).Seconds(), float64(len(s.updated))
	due := min(steadySampling*seconds, mostSampled*records)
	if slices.ContainsFunc(ms.all, func(c *codebook) bool { return c.samples < 4*enoughSamples }) {
		due = eagerSampling * seconds
	}
	ms.credit = min(ms.credit+due, records)
	w := s.writers.Get()
	defer s.writers.Put(w)
	for ; ms.credit >= 1; ms.credit-- {
		e := s.nextSample()
		for _, c := range ms.all {
			w.measure(s, c, e, longestLag)
		}
	}
}

// nextSample goes round the entities in long strides, as neighbours in the list are often alike.
func (s *Sender) nextSample() *entity {
	const stride = 1_000_003 // a prime above the number of entities, so that it reaches every one
	for {
		s.models.cursor = (s.models.cursor + stride) % len(s.byIndex)
		if e := s.byIndex[s.models.cursor]; e != nil {
			return e
		}
	}
}

func (w *writer) measure(s *Sender, c *codebook, e *entity, longestLag int) {
	const (
		keep        = 1 - 1.0/sampleMemory
		framingBits = 24 // of an entity that is sent whole
	)
	life := s.line.Known & replica.NewerThan(min(replica.NewestAge(e.starts), packet.MaxAge)+1)
	bitsAt := func(lag int) (bits, deltaBits float64) {
		known := life &^ replica.NewerThan(lag)
		r := w.code(s, c, e, known>>1)
		if known == 0 {
			return r.bits() + framingBits, r.bits() + framingBits
		}
		return r.bits(), float64(r.deltaBits)
	}
	nearest, deltaBits := bitsAt(1)
	c.samples++
	c.bits = keep*c.bits + nearest
	c.deltaBits = keep*c.deltaBits + deltaBits
	for i := 0; i < lagSteps && 1<<i < longestLag; i++ {
		bits, _ := bitsAt(2 << i)
		step := &c.byLag[i]
		*step = lagCost{keep*step.bits + bits, keep*step.nearestBits + nearest}
	}
}

// askForLag has the cost of a lag measured from now on.
func (ms *models) askForLag(lag float64) {
	if ticks := int32(math.Ceil(lag)); ticks > ms.longestLag.Load() {
		ms.longestLag.Store(ticks) // a peer that loses a race asks again
	}
}
