package snapshot

import (
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// paybackTime is within how long a model must save its own size, to be sent to a peer that has not been connected for longer.
const paybackTime = 2 * time.Minute

// peerModels is which models one receiver holds, and which is in use.
type peerModels struct {
	inUse   *codebook
	shipped []uint32 // the hashes of those that came with the client

	sending *codebook // or nil
	// downloaded is the last one that arrived whole, or nil. A receiver keeps no older one for long.
	downloaded   *codebook
	downloadedBy connection.Seq

	// Bytes of models sent, and bytes that models have saved.
	spent, saved int64
}

// SetClientModel says that the receiver holds a model.
func (p *Peer) SetClientModel(hash uint32) { p.models.addShipped(hash) }

func (m *peerModels) addShipped(hash uint32) {
	const most = 256 // so that a client cannot make the list grow without end
	if !slices.Contains(m.shipped, hash) && len(m.shipped) < most {
		m.shipped = append(m.shipped, hash)
	}
}

// hear takes in an ack that names the receiver's models. Only an ack of a hello can be from a receiver that has lost some.
func (m *peerModels) hear(ack *packet.Ack, newest connection.Seq, hello bool) {
	if hello {
		m.shipped = m.shipped[:0]
	}
	if hello && !ack.Downloaded && newest > m.downloadedBy {
		m.downloaded = nil
	}
	for _, hash := range ack.Shipped {
		m.addShipped(hash)
	}
}

func (m *peerModels) holds(c *codebook) bool {
	return c.model == nil || m.downloaded != nil && m.downloaded.hash() == c.hash() || slices.Contains(m.shipped, c.hash())
}

// chooseModel picks the best of the models that the receiver holds, and starts to send a better one if that will pay.
func (p *Peer) chooseModel() {
	// A model takes another's place only if it is smaller by this share of delta's size.
	const margin = 0.01
	m, offered := &p.models, &p.sender.models
	if m.sending != nil && p.lanes.streams[packet.ModelStream].Backlog() == 0 {
		m.downloaded, m.downloadedBy = m.sending, p.sent.last()
		m.sending = nil
	}
	if m.inUse.withdrawn || m.inUse.useless() || !m.holds(m.inUse) {
		m.inUse = offered.delta
	}
	for _, c := range [...]*codebook{m.downloaded, offered.learned, offered.loaded} {
		if c == nil || c == m.inUse || c.withdrawn || !m.holds(c) {
			continue
		}
		// The game's word for a model stands until it has been measured.
		trusted := c == offered.loaded && !c.measured() && !c.useless()
		if trusted || c.measured() && m.inUse.measured() && c.overDelta() < m.inUse.overDelta()-margin {
			m.inUse = c
		}
	}
	p.chooseDownload()
	for _, c := range [...]*codebook{m.inUse, m.sending} {
		if c != nil && c.used.Load() != p.tick {
			c.used.Store(p.tick)
		}
	}
}

func (p *Peer) chooseDownload() {
	m, offered := &p.models, &p.sender.models
	if m.sending != nil && m.sending.withdrawn {
		m.sending = nil
		p.lanes.stopModel()
	}
	// A receiver may hold a model already, and its first ack says so.
	if m.sending != nil || p.sent.newestArrived < p.sent.floor || p.Silent() {
		return
	}
	best := 0.0
	for _, c := range [...]*codebook{offered.learned, offered.loaded} {
		if gain := p.gainFrom(c); gain > best {
			m.sending, best = c, gain
		}
	}
	if m.sending != nil {
		p.lanes.startModel(m.sending.model.Bytes())
	}
}

// gainFrom returns how many more bytes a model would save in the payback time than it takes to send.
func (p *Peer) gainFrom(c *codebook) float64 {
	// The measured saving is taken at a discount, for its error and the lane's own bytes.
	const discount = 0.85
	m := &p.models
	if c == nil || m.holds(c) || !c.measured() || !m.inUse.measured() {
		return 0
	}
	size := int64(len(c.model.Bytes()))
	// Play may change before a learned model has paid. So that a peer is never far behind, it is not sent a third while two are unpaid.
	if c != p.sender.models.loaded && m.spent-m.saved > size {
		return 0
	}
	horizon := max(paybackTime, p.sender.host.Now-p.joined)
	deltaBytes := p.extras.deltaBytes * float64(horizon) / float64(p.sender.Period())
	return discount*(m.inUse.overDelta()-c.overDelta())*deltaBytes - float64(size)
}
