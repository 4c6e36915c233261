package predictor

import (
	"cmp"
	"fmt"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor/wire"
)

type (
	// A Class is a sort of entity, such as a player or a ball: a Name and its Fields.
	Class = field.Class
	// A Field is one replicated property: a Name, a Kind and a Step.
	Field = field.Field
)

// The kinds of [Field].
const (
	Vector   = field.Vector   // x, y and z, rounded to the step
	Angle    = field.Angle    // with a step in degrees
	Rotation = field.Rotation // a quaternion, to within the step in degrees
	Scalar   = field.Scalar   // one quantity, rounded to the step
	Discrete = field.Discrete // a whole number of 32 bits, which is never interpolated
)

// ParseFields reads a list such as "pos=0.01,facing=1,pitch=angle:1,health=1,weapon=discrete".
func ParseFields(list string) ([]Field, error) { return field.Parse(list) }

func (s *Sender) startSnapshots(cfg Config) (err error) {
	s.observer = newObserver(cfg, features.Needs{})
	s.declared.Classes, s.declared.Rate = cfg.Classes, cfg.Rate
	s.limit = 1e100 // each field has its own
	declared := snapshot.Schema{Classes: cfg.Classes, Planar: cfg.Planar, Timeout: cfg.Settings().Timeout()}
	if s.snapshots, err = snapshot.NewSender(&s.host, s.interest, declared, snapshot.NewSchedule(cfg.Tick, cfg.Rate)); err != nil {
		return err
	}
	return s.setSnapshotModel(cfg.Model)
}

func (s *Sender) setSnapshotModel(m *Model) error {
	if m == nil {
		return s.snapshots.SetModel(nil)
	}
	coder, ok := m.Params.(*snapshot.Params)
	if !ok {
		return fmt.Errorf("model %s is for threshold updates, and a sender with Classes sends snapshots", m.Name)
	}
	if err := cmp.Or(m.validate(), s.snapshots.SetModel(coder.Entropy)); err != nil {
		return fmt.Errorf("model %s: %w", m.Name, err)
	}
	return nil
}

func (s *Sender) takeSnapshot(moved, removed []*Avatar) {
	for _, a := range removed {
		s.snapshots.Remove(a.Index)
	}
	for _, a := range moved {
		if s.place(a); a.Teleported() {
			s.snapshots.Teleport(a.Index)
		}
	}
	s.snapshots.Finish()
}

// Rewind sets e to an entity exactly as the peer's receiver drew it in a view,
// for lag compensation. It reports false if the receiver did not draw it, if the
// view is over 64 snapshots old, and for threshold updates.
func (p *Peer) Rewind(v wire.View, id uint64, e *wire.Entity) bool {
	stream, ok := p.stream.(*snapshot.Peer)
	return ok && stream.Rewind(v, id, e)
}

// SetClientModel says that the receiver holds the entropy model with the ID that
// [wire.Receiver.AddModel] gave. Acks say so too, so only a peer without them needs this.
func (p *Peer) SetClientModel(id uint32) {
	if stream, ok := p.stream.(*snapshot.Peer); ok {
		stream.SetClientModel(id)
	}
}

// Snapshots reports whether m codes snapshots, and not threshold updates.
func (m *Model) Snapshots() bool {
	_, ok := m.Params.(*snapshot.Params)
	return ok
}

// ClientFile returns what [wire.Receiver.AddModel] takes, or nil if m needs no model on the client.
func (m *Model) ClientFile() []byte {
	if coder, ok := m.Params.(*snapshot.Params); ok && coder.Entropy != nil {
		return coder.Entropy.Bytes()
	}
	return nil
}
