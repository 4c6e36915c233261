// Package threshold is the sending side of threshold updates. A [Sender] mirrors
// what a receiver shows of each avatar, and makes an update when the mirror
// strays. Each [Peer] codes those updates against what its receiver has acknowledged.
package threshold

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/update"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// A Sender has one mirror and one prediction for an avatar, however many peers see it.
type Sender struct {
	host      *connection.Host
	world     *interest.World
	set       motion.Settings
	predictor motion.Predictor
	watcher   motion.Watcher // nil if the predictor is not one
	eager     bool
	fallback  *fallback // nil if the predictor is trusted
	format    update.Format
	formats   uint32 // how many it has had, which numbers the present one
	period    time.Duration
	limit2    float64       // the threshold, squared
	present   time.Duration // now, less the look-ahead
	noFacing  bool          // some update has had no facing

	// By the avatar's index. Peers read changes and latest for many avatars, so
	// those are packed apart from the rest.
	mirrors []mirror
	changes []change
	latest  []latest
	logs    []*log
	shared  []shared
	joined  int // peers

	changed []int32 // the avatars that got an update in this tick
	updated []uint64

	updates, fallbacks int64
}

// A mirror is what a receiver with a perfect link shows of one avatar.
type mirror struct {
	path   update.Trajectory
	due    time.Duration // when the timer sends the next update
	owed   int32         // at a fixed rate: updates sent ahead of the timer, and not yet made up for
	still  bool          // likewise: the avatar was at rest at its last update
	shadow uint8         // one more than the place of the avatar's shadow; 0 if it has none
	format uint32        // the number of the sender's format that the last update has

	// The last update is here too, as reading it from the log would wait for memory.
	version uint32
	sent    update.Update
}

// A change packs the low bits of the tick of an avatar's newest update, above its urgency.
type change uint32

const (
	urgencyBits = 2
	urgencyMask = 1<<urgencyBits - 1
)

func changeAt(tick uint64, level interest.Urgency) change {
	return change(tick)<<urgencyBits | change(level)
}

func (c change) level() interest.Urgency { return interest.Urgency(c & urgencyMask) }

// age returns how many ticks before a later one the update was made.
func (c change) age(tick uint64) uint64 {
	return uint64((changeAt(tick, 0) - c&^urgencyMask) >> urgencyBits)
}

// latest is an avatar's newest update, as most peers need it.
type latest struct {
	version uint32       // counting from 1
	shared  bool         // the avatar's [shared] is of this update
	delta   update.Delta // less the update before
}

// prefetch reads both ends of l into the cache, so that the waits for several can overlap.
func (l *latest) prefetch() uint32 { return l.version + uint32(l.delta.Prefetch()) }

// shared is the newest update against other bases, coded once for all peers. It serves
// those to which the avatar is new, and those whose acks are on their way.
type shared struct {
	id    uint64
	whole update.Delta
	older [sharedBases]update.Delta // less the update two before, and so on
}

const (
	sharedBases = 2
	sharedFrom  = 16 // peers; with fewer, it is cheaper for each to code what it needs
)

// A log holds an avatar's last few updates, by version, for peers to code against.
type log [update.MaxBaseAge]update.Update

func (l *log) update(version uint32) *update.Update { return &l[version%update.MaxBaseAge] }

// NewSender returns a sender of the world's avatars. Give it a predictor before its first tick.
func NewSender(host *connection.Host, world *interest.World, set motion.Settings) *Sender {
	return &Sender{
		host: host, world: world, set: set, period: set.Period(), present: math.MinInt64,
		// Slightly under, so that the bound holds however a checker rounds.
		limit2: set.Threshold * set.Threshold * (1 - 1e-9),
	}
}

// SetPredictor has p make the updates or, if it may fall back, dead reckoning while p does worse.
// Follow it with [Sender.Renew] for every avatar. After an error the sender is as it was.
func (s *Sender) SetPredictor(p motion.Predictor, mayFallBack bool) error {
	traits := motion.TraitsOf(p)
	format := traits.Format(s.set)
	if err := format.Validate(); err != nil {
		return err
	}
	s.fallback = nil
	if mayFallBack {
		s.fallback = &fallback{shadows: make([]shadow, 0, maxShadows)}
		format.Shapes.Straighten()
	}
	if format != s.format {
		s.format = format
		s.formats++
	}
	s.predictor = p
	s.eager = traits.Eager
	s.watcher, _ = p.(motion.Watcher)
	return nil
}

// Renew shows a new predictor an avatar, whose present sample is from time t.
// If the avatar's update is in an earlier format, it gets another.
func (s *Sender) Renew(a *features.Avatar, t time.Duration) {
	if s.watcher != nil {
		s.watcher.Watch(a)
	}
	m := &s.mirrors[a.Index]
	m.shadow = 0
	if m.format != s.formats {
		s.update(a, t, interest.FarOff)
	}
}

// Advance starts a tick, after the host and the world have.
func (s *Sender) Advance() {
	s.present = max(s.present, s.host.Now-s.set.Lookahead)
	s.changed = s.changed[:0]
	s.updated = s.updated[:0]
}

// Updated returns the ids of the avatars that got an update in this tick.
func (s *Sender) Updated() []uint64 { return s.updated }

func (s *Sender) spawn(a *features.Avatar) {
	for int(a.Index) >= len(s.logs) {
		s.mirrors = append(s.mirrors, mirror{})
		s.changes = append(s.changes, 0)
		s.latest = append(s.latest, latest{})
		s.logs = append(s.logs, &log{})
	}
}

func (s *Sender) update(a *features.Avatar, t time.Duration, level interest.Urgency) {
	m := &s.mirrors[a.Index]
	newest := &s.latest[a.Index]
	log := s.logs[a.Index]
	fallsBack := s.fallback != nil && s.fallback.active
	u := s.predict(a, m, t, fallsBack)
	s.updates++
	if fallsBack {
		s.fallbacks++
	}
	if m.version > 0 {
		s.applyHysteresis(&u, &m.sent, a.Now().Pos)
		u.Teleports = m.sent.Teleports
		if a.Teleported() {
			u.Teleports = (u.Teleports + 1) % update.TeleportModulus
		}
		newest.delta = s.format.Delta(&m.sent, &u)
	}
	m.version++
	m.sent = u
	*log.update(m.version) = u
	newest.version = m.version
	newest.shared = s.joined >= sharedFrom
	if newest.shared {
		s.share(a, log, m.version)
	}
	m.path = s.format.Trajectory(&u)
	m.format = s.formats
	s.changes[a.Index] = changeAt(s.world.Tick(), level)
	s.noFacing = s.noFacing || u.NoFacing
}

// predict returns the update that replaces mirror m: the predictor's, or dead reckoning's in its place.
func (s *Sender) predict(a *features.Avatar, m *mirror, t time.Duration, fallsBack bool) update.Update {
	if fallsBack {
		return s.deadReckoning(a, m, t)
	}
	now := a.Now()
	return s.format.Quantise(&update.Trajectory{Time: t, Pos: now.Pos, Facing: now.Facing, Motion: motion.Ask(s.predictor, a)})
}

func (s *Sender) share(a *features.Avatar, log *log, version uint32) {
	for int(a.Index) >= len(s.shared) {
		s.shared = append(s.shared, shared{})
	}
	u := log.update(version)
	forms := &s.shared[a.Index]
	forms.id = a.ID
	forms.whole = s.format.Delta(nil, u)
	for i := range min(sharedBases, int(version)-2) {
		forms.older[i] = s.format.Delta(log.update(version-2-uint32(i)), u)
	}
}

// hysteresis is how many steps from its last sent position a resting avatar may be, and keep it.
// It is over a half, so that noise on the boundary between two steps does not show.
const hysteresis = 0.75

func (s *Sender) applyHysteresis(u, last *update.Update, pos trace.Vec) {
	for axis, v := range [...]float64{pos.X, pos.Y, pos.Z} {
		if u.Vel[axis] == 0 && math.Abs(v/s.format.PosStep-float64(last.Pos[axis])) < hysteresis {
			u.Pos[axis] = last.Pos[axis]
		}
	}
}
