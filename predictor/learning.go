package predictor

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/pace"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/learn"
	"github.com/mlreckon/mlreckon/trace"
)

// A Learner lets senders of snapshots share what they learn. Give the same one to each, as [Config.Learner].
// Together they then take the time and memory of one, and a new sender starts with their model.
//
// Senders that have no Learner each learn alone, and at most eight of a process fit at once. With more, when
// one gets a model depends on the others. A sender with a Learner to itself sends the same bytes on every run.
//
// The zero value is ready to use. Its senders may run on different goroutines. They must all
// have the same Classes, Planar, Axes and time between snapshots.
type Learner struct {
	once    sync.Once
	game    learnedGame
	learner *learn.Learner
}

// loneFits is the queue of all the process's senders that have no [Learner].
var loneFits pace.Queue

// A learnedGame is what the senders of one [Learner] agree on.
type learnedGame struct {
	classes []Class
	planar  bool
	axes    Axes
	period  time.Duration
}

func (g learnedGame) equal(other learnedGame) bool {
	sameFields := func(a, b Class) bool { return slices.Equal(a.Fields, b.Fields) }
	return g.planar == other.planar && g.axes == other.axes && g.period == other.period &&
		slices.EqualFunc(g.classes, other.classes, sameFields)
}

// feed returns a feed for one more sender. The first sender says what the game is.
func (l *Learner) feed(cfg Config, sender *snapshot.Sender) (*learn.Feed, error) {
	game := learnedGame{cfg.Classes, cfg.Planar, cfg.Axes, sender.Period()}
	l.once.Do(func() {
		l.game = game
		l.learner = learn.New(sender.Layouts(), game.period, new(pace.Queue))
	})
	if !l.game.equal(game) {
		return nil, errors.New("senders that share a Learner need the same Classes, Planar, Axes and time between snapshots")
	}
	return l.learner.NewFeed(), nil
}

// learning is one sender's part in learning.
type learning struct {
	feed     *learn.Feed // nil with NoLearning
	paused   bool        // the sender has been given a baseline
	training Training    // says what a learned model is for
	loaded   *Model      // the trained model that the game gave, or nil
	learned  *entropy.Model
}

func (s *snapshotSender) startLearning(cfg Config) error {
	if cfg.NoLearning {
		return nil
	}
	// The game may go on to change its slices.
	cfg.Classes = slices.Clone(cfg.Classes)
	for i := range cfg.Classes {
		cfg.Classes[i].Fields = slices.Clone(cfg.Classes[i].Fields)
	}
	// Snapshots have no threshold, but every model file states one.
	scale := trace.Scale{Threshold: 1, TeleportSpeed: cfg.TeleportSpeed}
	s.training = Training{
		Game:   features.Game{Tick: cfg.Tick.Seconds(), Scale: scale},
		Planar: cfg.Planar, Heartbeat: cfg.Heartbeat.Seconds(), Rate: cfg.Rate, Classes: cfg.Classes,
	}
	if cfg.Learner == nil {
		s.feed = learn.New(s.Layouts(), s.Period(), &loneFits).NewFeed()
		return nil
	}
	var err error
	s.feed, err = cfg.Learner.feed(cfg, s.Sender)
	return err
}

// learnBeside notes the model that the game has given. A baseline stops learning, and withdraws what was learned.
func (s *snapshotSender) learnBeside(m *Model, params *snapshot.Params) {
	s.loaded = nil
	if params.Entropy != nil {
		s.loaded = m
	}
	s.paused = params.Entropy == nil && params.Scheme != snapshot.Learning
	if s.paused {
		s.offer(nil)
	}
}

func (s *snapshotSender) offer(learned *entropy.Model) {
	if learned != s.learned {
		s.learned = learned
		s.SetLearned(learned)
	}
}

// Tick implements [replicator].
func (s *snapshotSender) Tick(now time.Duration, observations []Observation) error {
	err := s.Sender.Tick(now, observations)
	if s.feed != nil && !s.paused && len(s.Updated()) > 0 {
		s.offer(s.feed.Observe(s.Rows(), s.PeerLag()))
	}
	return err
}

// Model returns the entropy model that suits a sender's play best: the one that it has learned,
// or the one that it was given. It is nil if there is neither yet, and for threshold updates.
//
// Save it with [Model.WriteTo], and give it to the next match as [Config.Model].
// That sender saves bytes from its first seconds, and goes on learning.
func (s *Sender) Model() *Model {
	snapshots, ok := s.replicator.(*snapshotSender)
	if !ok {
		return nil
	}
	if !snapshots.LearnedIsBest() {
		return snapshots.loaded
	}
	training := snapshots.training
	return &Model{Name: "entropy", Training: &training, Params: &snapshot.Params{Entropy: snapshots.learned}}
}
