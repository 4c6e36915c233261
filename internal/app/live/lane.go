package live

import (
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim/link"
)

// A lane is one sender, and the simulated link between its peer and the socket.
type lane struct {
	sender   *predictor.Sender
	peer     *predictor.Peer
	down, up route
	buf      []byte
}

// laneTotals counts what a lane has sent, whether or not it arrived.
type laneTotals struct {
	Bytes      int64 `json:"bytes"`
	ModelBytes int64 `json:"modelBytes"` // the part of Bytes that carried models
	UsesModel  bool  `json:"usesModel"`
}

// newLane returns a lane on a perfect link. With a nil model, its sender learns as it runs.
func newLane(model *predictor.Model) (*lane, error) {
	cfg := config()
	cfg.Model = model
	sender, err := predictor.NewSender(cfg)
	if err != nil {
		return nil, err
	}
	l := &lane{sender: sender, peer: sender.Join()}
	l.configure(link.Config{})
	return l, nil
}

// configure changes the link. All lanes have the same seeds, and so the same pattern of loss.
func (l *lane) configure(cfg link.Config) {
	l.down = append(l.down, link.New(cfg, 1))
	l.up = append(l.up, link.New(cfg, 2))
}

func (l *lane) tick(now time.Duration, observations []predictor.Observation, removals []uint64) error {
	for _, id := range removals {
		l.sender.Remove(id)
	}
	if err := l.sender.Tick(now, observations); err != nil {
		return err
	}
	for {
		l.buf = l.peer.AppendPacket(l.buf[:0], predictor.DefaultMTU)
		if len(l.buf) == 0 {
			return nil
		}
		l.down.send(now, l.buf)
	}
}

func (l *lane) totals() laneTotals {
	stats := l.peer.Stats()
	return laneTotals{Bytes: stats.Bytes, ModelBytes: stats.ModelBytes, UsesModel: stats.ModelBytes > 0 && stats.OverDelta != 1}
}

// A route is one direction of a link whose settings change. Packets are sent
// on the last link, and the others are kept until theirs have arrived.
type route []*link.Link

func (r *route) send(now time.Duration, packet []byte) { (*r)[len(*r)-1].Send(now, packet) }

// deliver passes on what has arrived by now.
func (r *route) deliver(now time.Duration, take func(arrived time.Duration, packet []byte) error) error {
	for _, l := range *r {
		for {
			packet, arrived, ok := l.Receive(now)
			if !ok {
				break
			}
			if err := take(arrived, packet); err != nil {
				return err
			}
		}
	}
	last := (*r)[len(*r)-1]
	*r = slices.DeleteFunc(*r, func(l *link.Link) bool {
		_, busy := l.Next()
		return !busy && l != last
	})
	return nil
}
