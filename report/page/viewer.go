package page

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
)

// clipFrames is the most frames of a clip that are drawn: 30 seconds at 60 a second.
const clipFrames = 1800

// A viewer is a second client, which gets the simulated one's packets and traces what it
// draws on each frame. So a clip shows pops and the view delay as a player would see them.
type viewer struct {
	clip     *clip
	receiver *wire.Receiver
	start    float64 // the trace's time when the sender's clock reads 0
	next     float64 // the trace's time of the next frame
	teleport float64 // the longest step that is not one
	ways     []tracer
	last     []trace.Vec
	packets  []float64 // the trace's times at which any were sent
	err      error
}

// watch replays a world, and returns the clip's avatars as a client draws them.
func (c *clip) watch(ctx context.Context, replay *sim.Replay, opts sim.Options, t *predictor.Training) (*replicas, error) {
	model := opts.Config.Model
	n := len(c.actors)
	v := &viewer{
		clip: c, receiver: wire.NewReceiver(wire.ReceiverOptions{}), next: c.from,
		teleport: t.TeleportSpeed * t.Tick, ways: make([]tracer, n), last: make([]trace.Vec, n),
	}
	v.start, _ = replay.Trace().Span()
	if file := model.ClientFile(); file != nil {
		_, v.err = v.receiver.AddModel(file)
	}
	opts.Packet = func(now time.Duration, _ []byte) { v.packets = append(v.packets, v.start+now.Seconds()) }
	opts.Received = v.receive
	updated := make(map[int][]float64) // by track
	opts.Visit = func(shown sim.Shown) {
		if track := int(shown.Ref.Track); shown.Sent {
			updated[track] = append(updated[track], sampleAt(replay.Trace(), shown.Ref).T)
		}
	}
	if _, err := replay.Run(ctx, opts); err != nil || v.err != nil {
		return nil, cmp.Or(err, v.err)
	}
	v.drawUntil(c.to)
	v.draw(c.to)

	v.packets = slices.Compact(v.packets)
	r := &replicas{Snapshots: model.Snapshots()}
	for i, a := range c.actors {
		times := updated[a.track]
		if r.Snapshots {
			times = v.packets
		}
		r.Routes = append(r.Routes, v.ways[i].route)
		r.Sent = append(r.Sent, c.whilePresent(i, times))
	}
	return r, nil
}

func (v *viewer) receive(arrived time.Duration, packet []byte) {
	v.drawUntil(v.start + arrived.Seconds())
	v.err = cmp.Or(v.err, v.receiver.Apply(arrived, packet))
}

// drawUntil draws the clip's frames before a time of the trace.
func (v *viewer) drawUntil(t float64) {
	for ; v.next < min(t, v.clip.to); v.next += max((v.clip.to-v.clip.from)/clipFrames, 1.0/60) {
		v.draw(v.next)
	}
}

func (v *viewer) draw(t float64) {
	for i, a := range v.clip.actors {
		pose, seen := v.receiver.At(uint64(a.track), trace.Duration(t-v.start))
		pos := trace.Vec(pose.Pos)
		if !seen || pos.Sub(v.last[i]).Flat().Norm() > v.teleport {
			v.ways[i].lift()
		}
		v.last[i] = pos
		if seen {
			v.ways[i].add(v.clip.keyframe(t, pos))
		}
	}
}

// whilePresent converts those of some times at which an avatar is in the clip.
func (c *clip) whilePresent(avatar int, times []float64) []int {
	kept := []int{}
	for _, t := range times {
		ms := c.milliseconds(t)
		if slices.ContainsFunc(c.Avatars[avatar].Route, func(s []keyframe) bool { return s[0][0] <= ms && ms <= s[len(s)-1][0] }) {
			kept = append(kept, ms)
		}
	}
	return kept
}
