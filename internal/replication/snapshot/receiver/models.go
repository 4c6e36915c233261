package receiver

import (
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// models holds the models that packets may name.
type models struct {
	shipped []*entropy.Model // all that the game gave, which are never dropped
	// The sender uses only the last model that it knows to have arrived.
	// The earlier ones decode the packets that were on their way.
	downloaded [3]*entropy.Model

	announcements int // acks that are still to name the models
}

// AddModel takes in a model that the game shipped, and returns its hash.
func (r *Receiver) AddModel(file []byte) (uint32, error) {
	const announcements = 16
	m, err := entropy.Parse(file)
	if err != nil {
		return 0, err
	}
	r.models.shipped = slices.DeleteFunc(r.models.shipped, func(other *entropy.Model) bool { return other.Hash() == m.Hash() })
	r.models.shipped = append(r.models.shipped, m)
	if r.conn.Started() {
		r.models.announcements = announcements
	}
	return m.Hash(), nil
}

func (ms *models) addDownloaded(file []byte) error {
	m, err := entropy.Parse(file)
	if err != nil {
		return err
	}
	copy(ms.downloaded[1:], ms.downloaded[:])
	ms.downloaded[0] = m
	return nil
}

// find returns the model with a hash, or nil.
func (ms *models) find(hash uint32) *entropy.Model {
	for _, list := range [...][]*entropy.Model{ms.downloaded[:], ms.shipped} {
		for _, m := range list {
			if m != nil && m.Hash() == hash {
				return m
			}
		}
	}
	return nil
}

// announce has an ack name the models, if the sender may not know of them.
// A sender stops its hellos only once it has had an ack of one.
func (ms *models) announce(ack *packet.Ack, greeted bool) {
	ack.NamesModels = greeted || ms.announcements > 0
	ms.announcements = max(ms.announcements-1, 0)
	ack.Downloaded = ms.downloaded[0] != nil
	ack.Shipped = ack.Shipped[:0]
	for _, m := range ms.shipped[max(len(ms.shipped)-packet.MaxShipped, 0):] {
		ack.Shipped = append(ack.Shipped, m.Hash())
	}
}
