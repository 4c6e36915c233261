package update

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/exact"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// remembered is how many updates a slot keeps as bases. With twice
// MaxBaseAge, an update whose base is gone is itself too old to be one.
const remembered = 2 * MaxBaseAge

// A replica is one slot of a receiver: the avatar in it, and its recent updates.
type replica struct {
	id        uint64
	seq       connection.Seq // of the packet that last changed the slot
	heard     time.Duration  // that packet's time
	shown     bool           // the receiver finds this replica by its id
	teleports uint8
	path      Trajectory

	blend blend

	history [remembered]base // a ring, in order of seq
	stored  int
}

type base struct {
	seq    connection.Seq
	id     uint64
	update Update
}

// recent returns the nth newest base.
func (r *replica) recent(n int) *base { return &r.history[uint(r.stored-1-n)%remembered] }

// base returns the update that came back packets before packet seq, or
// for 0 the newest one before it. It returns nil if that has been forgotten.
func (r *replica) base(seq, back connection.Seq) *base {
	for n := range min(r.stored, remembered) {
		if b := r.recent(n); back == 0 && b.seq < seq || back > 0 && b.seq == seq-back {
			return b
		}
	}
	return nil
}

func (r *replica) remember(b *base) {
	if r.stored >= remembered && b.seq < r.recent(remembered-1).seq {
		return
	}
	r.stored++
	n := 0
	for ; n+1 < min(r.stored, remembered) && r.recent(n+1).seq > b.seq; n++ {
		*r.recent(n) = *r.recent(n + 1)
	}
	*r.recent(n) = *b
}

// A blend fades from what was on display to a new trajectory.
type blend struct {
	from       Trajectory
	start, end time.Duration
}

// unsmoothed returns the pose that the latest update gives at a sender's time.
func (r *replica) unsmoothed(t time.Duration) Pose { return Pose{r.path.At(t), r.path.Facing} }

// display is unsmoothed, blended with the trajectory before while a blend lasts.
func (r *replica) display(t time.Duration) Pose {
	pose := r.unsmoothed(t)
	b := &r.blend
	if t >= b.end || b.end == b.start {
		return pose
	}
	old := b.from.At(t)
	left := min(float64(b.end-t)/float64(b.end-b.start), 1) // of the blend
	turn := exact.Wrap(b.from.Facing - pose.Facing)
	if math.IsNaN(turn) { // the facing was not known before
		turn = 0
	}
	return Pose{
		Pos: Vec{
			pose.Pos.X + exact.Mul(old.X-pose.Pos.X, left),
			pose.Pos.Y + exact.Mul(old.Y-pose.Pos.Y, left),
			pose.Pos.Z + exact.Mul(old.Z-pose.Pos.Z, left),
		},
		Facing: exact.Wrap(pose.Facing + exact.Mul(turn, left)),
	}
}

// startBlend is called before the trajectory is replaced. The old one is moved
// to pass through what is on display, so that an unfinished blend leaves no jump.
func (r *replica) startBlend(t, length time.Duration) {
	shown, plain := r.display(t), r.path.At(t)
	from := r.path
	from.Facing = shown.Facing
	from.Pos = Vec{
		from.Pos.X + (shown.Pos.X - plain.X),
		from.Pos.Y + (shown.Pos.Y - plain.Y),
		from.Pos.Z + (shown.Pos.Z - plain.Z),
	}
	r.blend = blend{from, t, t + length}
}
