package wire

// remembered is how many updates a slot keeps as baselines. With twice
// MaxBaselineAge, an update whose baseline is gone is itself too old to be one.
const remembered = 2 * MaxBaselineAge

// A replica is one slot of a receiver: the avatar in it, and its recent updates.
type replica struct {
	id    uint64
	seq   int64 // of the packet that last changed the slot
	heard int64 // that packet's time
	shown bool  // the receiver finds this replica by its id
	warps uint8
	path  Trajectory

	blend blend

	history [remembered]baseline // a ring, in order of seq
	stored  int
}

type baseline struct {
	seq    int64
	id     uint64
	update Update
}

// recent returns the nth newest baseline.
func (r *replica) recent(n int) *baseline { return &r.history[uint(r.stored-1-n)%remembered] }

// baseline returns the update that came back packets before packet seq, or
// for 0 the newest one before it. It returns nil if that has been forgotten.
func (r *replica) baseline(seq, back int64) *baseline {
	for n := range min(r.stored, remembered) {
		if b := r.recent(n); back == 0 && b.seq < seq || back > 0 && b.seq == seq-back {
			return b
		}
	}
	return nil
}

func (r *replica) remember(b *baseline) {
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
	start, end int64
}

// exact returns the pose that the latest update gives at a sender's time.
func (r *replica) exact(time int64) Pose { return Pose{r.path.At(time), r.path.Facing} }

// display is exact, blended with the trajectory before while a blend lasts.
func (r *replica) display(time int64) Pose {
	pose, b := r.exact(time), &r.blend
	if time >= b.end || b.end == b.start {
		return pose
	}
	old, left := b.from.At(time), min(float64(b.end-time)/float64(b.end-b.start), 1)
	return Pose{
		Pos: Vec{
			pose.Pos.X + mul(old.X-pose.Pos.X, left),
			pose.Pos.Y + mul(old.Y-pose.Pos.Y, left),
			pose.Pos.Z + mul(old.Z-pose.Pos.Z, left),
		},
		Facing: wrap(pose.Facing + mul(wrap(b.from.Facing-pose.Facing), left)),
	}
}

// startBlend is called before the trajectory is replaced. The old one is moved
// to pass through what is on display, so that an unfinished blend leaves no jump.
func (r *replica) startBlend(time, length int64) {
	shown, exact := r.display(time), r.path.At(time)
	from := r.path
	from.Facing = shown.Facing
	from.Pos = Vec{
		from.Pos.X + (shown.Pos.X - exact.X),
		from.Pos.Y + (shown.Pos.Y - exact.Y),
		from.Pos.Z + (shown.Pos.Z - exact.Z),
	}
	r.blend = blend{from, time, time + length}
}
