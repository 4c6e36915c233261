package predictor

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/predictor/baseline"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

// Defaults and limits of a [Config].
const (
	DefaultHeartbeat = 5 * time.Second
	// DefaultMTU fits in a datagram of QUIC, WebTransport or WebRTC, with room for a few bytes of the game's own.
	DefaultMTU     = 1100
	DefaultMaxNear = 128

	// MaxAvatars is the most avatars that one sender holds.
	MaxAvatars = snapshot.MaxEntities
	// MaxLookahead is the longest look-ahead.
	MaxLookahead = 10 * time.Second

	maxPeriod = time.Hour
)

// A Config sets up a [Sender]. It needs Tick, and either Classes for snapshots or
// Threshold for threshold updates. The zero value of every other field is a good
// default. [Model.Config] fills one in.
type Config struct {
	// Classes declares the fields that snapshots carry.
	Classes []Class
	// Threshold is how far a replica may be from the truth, in the game's unit.
	// Positions are sent in steps of a sixteenth of it.
	Threshold float64
	// Tick is the usual time between calls of [Sender.Tick].
	Tick time.Duration

	// Model or Predictor chooses the updates. With neither, a sender of snapshots
	// learns a model as it runs, and dead reckoning makes threshold updates.
	Model     *Model
	Predictor Predictor
	// NoLearning keeps a sender of snapshots from learning. Otherwise it learns even
	// beside a trained Model, for clients that lack that and for play that it does not suit.
	NoLearning bool
	// Learner, if set, shares what is learned with the other senders that are given it.
	Learner *Learner

	// Axes is the engine's convention for the positions, rotations and yaw of snapshots.
	Axes Axes
	// Planar leaves heights out: of the updates and the error, or of every vector in a snapshot.
	Planar bool
	// AngleThreshold, in radians, replicates facing too, to within that angle.
	AngleThreshold float64
	// Heartbeat is the longest time between updates of an avatar. After three
	// without an update, or without an observation, the avatar is dropped.
	Heartbeat time.Duration
	// Rate is the snapshots a second, rounded to whole ticks; by default there is one
	// on every tick. Without Classes it sends updates on a timer in place of the
	// threshold, which then only sets the precision. The error has no bound.
	Rate float64
	// Lookahead runs the replicas this far behind the game, so that the
	// predictor knows that much of their future. It adds as much delay.
	Lookahead time.Duration
	// TeleportSpeed is the speed past which a step is taken for a teleport. The
	// default is ten times a running estimate of the median moving speed.
	TeleportSpeed float64

	// InterestRadius is how far a peer that follows an avatar sees.
	InterestRadius float64
	// MaxNear is the most avatars that such a peer is given; the nearest win.
	MaxNear int
	// MTU is the largest packet in bytes, from [wire.MinPacket] to [wire.MaxPacket].
	MTU int
	// NoChecksum says that the transport refuses damaged packets, as QUIC, DTLS and TLS do.
	// Each snapshot packet is then two bytes shorter.
	NoChecksum bool
}

// complete returns c with its defaults, or what is wrong with it.
func (c Config) complete() (Config, error) {
	c.Heartbeat = cmp.Or(c.Heartbeat, DefaultHeartbeat)
	c.MTU, c.MaxNear = cmp.Or(c.MTU, DefaultMTU), cmp.Or(c.MaxNear, DefaultMaxNear)
	within := func(v, low, high float64) bool { return v >= low && v <= high }
	switch {
	case len(c.Classes) > 0 && (c.Predictor != nil || c.Lookahead != 0 || c.AngleThreshold != 0):
		return c, errors.New("snapshots take no Predictor, Lookahead or AngleThreshold")
	case c.Learner != nil && (c.NoLearning || len(c.Classes) == 0):
		return c, errors.New("only a sender of snapshots that learns takes a Learner")
	case len(c.Classes) == 0 && c.Axes != ZUp:
		return c, errors.New("threshold updates have z up, and only snapshots take other Axes")
	case len(c.Classes) == 0 && c.Model != nil && c.Model.Snapshots():
		return c, fmt.Errorf("%s codes snapshots, which need Classes", c.Model.Name)
	case len(c.Classes) == 0 && !within(c.Threshold, 1e-12, 1e12):
		return c, fmt.Errorf("the threshold must be a distance from 1e-12 to 1e12, not %g", c.Threshold)
	case c.Tick < 10*time.Microsecond || c.Tick > maxPeriod:
		return c, fmt.Errorf("the tick must be from 10µs to 1h, not %v", c.Tick)
	case c.Heartbeat < time.Millisecond || c.Heartbeat > maxPeriod:
		return c, fmt.Errorf("the heartbeat must be from 1ms to 1h, not %v", c.Heartbeat)
	case c.Lookahead < 0 || c.Lookahead > MaxLookahead:
		return c, fmt.Errorf("the look-ahead must be from 0 to %v, not %v", MaxLookahead, c.Lookahead)
	case c.Rate != 0 && !within(c.Rate, 1/maxPeriod.Seconds(), 1e5):
		return c, fmt.Errorf("the rate must be from once an hour to 100,000 a second, not %g", c.Rate)
	case c.AngleThreshold != 0 && !within(c.AngleThreshold, 1e-3, math.Pi):
		return c, fmt.Errorf("the angle threshold must be from 0.001 to π radians, not %g", c.AngleThreshold)
	case !within(c.TeleportSpeed, 0, 1e18):
		return c, fmt.Errorf("the teleport speed must be from 0 to 1e18, not %g", c.TeleportSpeed)
	case c.InterestRadius != 0 && !within(c.InterestRadius, 1e-12, 1e18):
		return c, fmt.Errorf("the interest radius must be from 1e-12 to 1e18, not %g", c.InterestRadius)
	case c.MaxNear < 0:
		return c, fmt.Errorf("MaxNear must not be negative, and is %d", c.MaxNear)
	case c.MTU < wire.MinPacket || c.MTU > wire.MaxPacket:
		return c, fmt.Errorf("the MTU must be from %d to %d bytes, not %d", wire.MinPacket, wire.MaxPacket, c.MTU)
	case c.Model != nil && c.Predictor != nil:
		return c, errors.New("give a Model or a Predictor, not both")
	}
	return c, nil
}

// Settings returns what a predictor is told of c.
func (c Config) Settings() motion.Settings {
	return motion.Settings{
		Threshold: c.Threshold, AngleThreshold: c.AngleThreshold, Rate: c.Rate, TeleportSpeed: c.TeleportSpeed,
		Tick: c.Tick, Heartbeat: cmp.Or(c.Heartbeat, DefaultHeartbeat), Lookahead: c.Lookahead.Truncate(time.Microsecond), Planar: c.Planar,
	}
}

// start returns the predictor of a complete configuration, ready for one sender.
func (c Config) start() (Predictor, error) {
	switch {
	case c.Predictor != nil:
		return c.Predictor, nil
	case c.Model == nil:
		return baseline.DeadReckoning().Start(c.Settings()), nil
	}
	if err := c.Model.Check(c); err != nil {
		return nil, err
	}
	params, ok := c.Model.Params.(motion.Params)
	if !ok {
		return nil, fmt.Errorf("%s codes snapshots, and predicts no motion", c.Model.Name)
	}
	return params.Start(c.Settings()), nil
}
