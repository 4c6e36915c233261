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
	formats   uint32 // how many it has had
	period    time.Duration
	limit2    float64       // the threshold, squared
	present   time.Duration // now, less the look-ahead
	noFacing  bool          // some update has had no facing

	// By the avatar's index. Peers read news and latest for many avatars, so
	// those are packed apart from the rest.
	mirrors []mirror
	news    []news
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
	format uint32        // of the sender's, that of the last update

	// The last update is here too, as reading it from the log would wait for memory.
	version uint32
	sent    update.Update
}

// news packs the low bits of the tick of an avatar's newest update, and its urgency.
type news uint32

func newsOf(tick uint64, level interest.Urgency) news { return news(tick)<<2 | news(level) }
func (n news) level() interest.Urgency                { return interest.Urgency(n & 3) }
func (n news) age(tick uint64) uint64                 { return uint64((news(tick)<<2 - n&^3) >> 2) }

// latest is an avatar's newest update, as most peers need it.
type latest struct {
	version uint32       // counting from 1
	shared  bool         // the avatar's [shared] is of this update
	delta   update.Delta // less the update before
}

// touch reads both ends of l, so that the waits for several can overlap.
func (l *latest) touch() uint32 { return l.version + uint32(l.delta.Touch()) }

// shared is the same update for peers to which the avatar is new, or whose acks are on their way.
type shared struct {
	id    uint64
	whole update.Delta
	older [sharedBases]update.Delta // less the update two before, and so on
}

const (
	sharedBases = 2
	sharedFrom  = 16 // peers; fewer are better off each working out what it needs
)

// A log holds an avatar's last few updates, by version, for peers to code against.
type log [update.MaxBaseAge]update.Update

func (l *log) update(version uint32) *update.Update { return &l[version%update.MaxBaseAge] }

// NewSender returns a sender of the world's avatars. Give it a predictor before its first tick.
func NewSender(host *connection.Host, world *interest.World, set motion.Settings) *Sender {
	return &Sender{
		host: host, world: world, set: set, period: set.Period(), present: math.MinInt64,
		// A hair under, so that the bound holds however a checker rounds.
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
	if s.fallback = nil; mayFallBack {
		s.fallback = &fallback{shadows: make([]shadow, 0, maxShadows)}
		format.Shapes.Straighten()
	}
	if format != s.format {
		s.format = format
		s.formats++
	}
	s.predictor, s.eager = p, traits.Eager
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
	if m.shadow = 0; m.format != s.formats {
		s.update(a, t, interest.FarOff)
	}
}

// Advance starts a tick, after the host and the world have.
func (s *Sender) Advance() {
	s.present = max(s.present, s.host.Now-s.set.Lookahead)
	s.changed, s.updated = s.changed[:0], s.updated[:0]
}

// Updated returns the ids of the avatars that got an update in this tick.
func (s *Sender) Updated() []uint64 { return s.updated }

func (s *Sender) spawn(a *features.Avatar) {
	for int(a.Index) >= len(s.logs) {
		s.mirrors, s.news = append(s.mirrors, mirror{}), append(s.news, 0)
		s.latest, s.logs = append(s.latest, latest{}), append(s.logs, &log{})
	}
}

func (s *Sender) update(a *features.Avatar, t time.Duration, level interest.Urgency) {
	m, newest, log := &s.mirrors[a.Index], &s.latest[a.Index], s.logs[a.Index]
	fallsBack := s.fallback != nil && s.fallback.active
	u := s.predict(a, m, t, fallsBack)
	if s.updates++; fallsBack {
		s.fallbacks++
	}
	if m.version > 0 {
		s.steady(&u, &m.sent, a.Now().Pos)
		if u.Teleports = m.sent.Teleports; a.Teleported() {
			u.Teleports = (u.Teleports + 1) & 3
		}
		newest.delta = s.format.Delta(&m.sent, &u)
	}
	m.version++
	m.sent, newest.version, *log.update(m.version) = u, m.version, u
	if newest.shared = s.joined >= sharedFrom; newest.shared {
		s.share(a, log, m.version)
	}
	m.path, m.format = s.format.Trajectory(&u), s.formats
	s.news[a.Index], s.noFacing = newsOf(s.world.Tick(), level), s.noFacing || u.NoFacing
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
	forms, u := &s.shared[a.Index], log.update(version)
	forms.id, forms.whole = a.ID, s.format.Delta(nil, u)
	for i := range min(sharedBases, int(version)-2) {
		forms.older[i] = s.format.Delta(log.update(version-2-uint32(i)), u)
	}
}

// stickiness is how many steps from its last sent position an avatar may be
// and keep it. Past a half, one that trembles on a boundary stays put.
const stickiness = 0.75

func (s *Sender) steady(u, last *update.Update, pos trace.Vec) {
	for axis, v := range [...]float64{pos.X, pos.Y, pos.Z} {
		if u.Vel[axis] == 0 && math.Abs(v/s.format.PosStep-float64(last.Pos[axis])) < stickiness {
			u.Pos[axis] = last.Pos[axis]
		}
	}
}
