package snapshot

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
)

// ErrNoBase is the error of a packet that builds on one which the receiver lacks.
var ErrNoBase = errors.New("wire: packet builds on one that was acknowledged and never applied")

// A Receiver keeps the recent ticks of each entity that a connection tells it about.
type Receiver struct {
	conn   *connection.Inbound
	schema *schema
	// The model before the newest still decodes the packets that were on their way.
	models    [2]*entropy.Model
	downloads [2]download // the schema and the model

	line  timeline
	log   []received // a ring, by seq
	slots []slot
	byID  map[uint64]int32
	clock viewClock
	heard time.Duration

	stalls    int64
	overDelta uint8

	header  header
	decoder decoder
}

type received struct {
	seq      connection.Seq
	tick     uint32
	from, to int32
}

type slot struct {
	marks
	held uint64 // a packet covered the slot
	id   uint64
	rows *rows // nil until it has had an entity

	// A tight budget may leave a slot unsent for a window. It is then drawn as it last was.
	lingers  bool
	lastTick uint32
}

// NewReceiver returns a receiver that draws a fixed delay behind the packets, or adapts that if it is 0.
func NewReceiver(conn *connection.Inbound, delay time.Duration) *Receiver {
	return &Receiver{conn: conn, clock: viewClock{fixed: delay}, byID: make(map[uint64]int32)}
}

// AddModel takes in a model's bytes.
func (r *Receiver) AddModel(data []byte) error {
	m, err := entropy.Parse(data)
	if err == nil && m.Hash() != r.ModelID() {
		r.models = [2]*entropy.Model{m, r.models[0]}
	}
	return err
}

// ModelID returns the hash of the newest model, or 0 if there is none.
func (r *Receiver) ModelID() uint32 {
	if r.models[0] == nil {
		return 0
	}
	return r.models[0].Hash()
}

// AppendAck appends an ack, if one is owed, and the model's hash.
func (r *Receiver) AppendAck(buf []byte, now time.Duration) []byte {
	if ack := r.conn.AppendAck(buf, now); len(ack) > len(buf) {
		return binary.LittleEndian.AppendUint32(ack, r.ModelID())
	}
	return buf
}

// Apply takes in a packet that arrived at now. One that gives an error changes nothing that is drawn.
func (r *Receiver) Apply(now time.Duration, packet []byte) error {
	h := &r.header
	r.decoder.entries = r.decoder.entries[:0]
	body, err := h.read(packet)
	switch {
	case err != nil:
		return err
	case !h.Hello && !r.conn.Started():
		return connection.ErrNoFormat
	case h.kind < schemaPacket && r.schema == nil:
		return nil // it overtook the schema, and nothing will build on it
	case !h.Hello:
		h.ID = r.conn.ID()
	}
	model, err := r.verify(keyOf(packet) ^ uint32(h.ID))
	if err != nil {
		return err
	}
	seq, standing, err := r.conn.Place(now, &h.Header)
	switch {
	case err != nil || standing == connection.Stale:
		return err
	case standing == connection.Repeated:
		r.conn.Accept(now, &h.Header, seq, standing)
		return nil
	case standing == connection.First:
		r.forget()
	}
	if h.kind >= schemaPacket {
		return r.applyFile(now, seq, standing, body)
	}
	return r.applySnapshot(now, seq, standing, body, model)
}

// verify checks what is left of a packet's key, and returns the model that it names, if any.
func (r *Receiver) verify(key uint32) (*entropy.Model, error) {
	if r.header.kind < schemaPacket {
		key ^= r.schema.file.hash
	}
	if r.header.kind != entropyPacket && key == 0 {
		return nil, nil
	}
	for _, m := range r.models {
		if r.header.kind == entropyPacket && m != nil && m.Hash() == key {
			return m, r.decoder.check(m, r.schema)
		}
	}
	return nil, connection.ErrMalformed
}

func (r *Receiver) forget() {
	r.line, r.slots, r.clock = timeline{}, nil, viewClock{fixed: r.clock.fixed}
	clear(r.byID)
	r.log = make([]received, connection.Window)
}

func (r *Receiver) applyFile(now time.Duration, seq connection.Seq, standing connection.Standing, body []byte) error {
	h := &r.header
	d := &r.downloads[h.kind-schemaPacket]
	complete, err := d.add(body, standing <= connection.Newest)
	switch {
	case errors.Is(err, errOtherFile):
		return nil
	case err != nil, !complete:
	case h.kind == modelPacket:
		err = r.AddModel(d.data)
	default:
		var s *schema
		if s, err = newSchema(d.data); err == nil {
			r.forget()
			r.schema = s
		}
	}
	if err != nil {
		return fmt.Errorf("wire: a schema or model in the stream cannot be read: %w", err)
	}
	r.conn.Accept(now, &h.Header, seq, standing)
	*r.logged(seq) = received{seq: seq}
	return nil
}

func (r *Receiver) logged(seq connection.Seq) *received { return &r.log[uint64(seq)%connection.Window] }

func (r *Receiver) applySnapshot(now time.Duration, seq connection.Seq, standing connection.Standing, body []byte, model *entropy.Model) error {
	h, d := &r.header, &r.decoder
	if !h.Hello {
		h.tick = uint32(connection.Unwrap(int64(h.tick), int64(r.line.tick), tickBits))
	}
	ahead := int32(h.tick - r.line.tick)
	if r.line.known == 0 || ahead > window {
		ahead = window
	}
	if usable, err := r.findBases(seq, ahead); !usable {
		return err
	}
	if err := d.decode(r, body, model, ahead); err != nil {
		d.entries = d.entries[:0]
		return err
	}
	r.conn.Accept(now, &h.Header, seq, standing)
	*r.logged(seq), r.heard = received{seq, h.tick, h.from, h.to}, now
	r.overDelta = cmp.Or(h.overDelta, r.overDelta)

	if ahead > 0 {
		if r.clock.started && r.clock.time(now) > r.line.time(0) {
			r.stalls++
		}
		r.advance(h.tick, ahead)
	}
	age := int(r.line.tick - h.tick)
	r.line.known, r.line.times[h.tick%window] = r.line.known|1<<age, h.Time
	arriving := r.conn.ArrivingTime(now)
	if waited := r.commit(age); waited > 0 && r.clock.started {
		r.clock.adapt(now, arriving-r.line.time(waited), r.schema.Period, ahead > 0)
	}
	r.clock.steer(now, arriving, r.line.time(0), r.schema)
	return nil
}

// findBases looks up the packets that the header lists. It reports false for a
// packet that comes too late to be decoded, or gives an error.
func (r *Receiver) findBases(seq connection.Seq, ahead int32) (bool, error) {
	c := &r.decoder.coverage
	c.reset()
	for _, run := range r.header.runs {
		seq -= connection.Seq(run.skipped)
		for range run.used {
			seq--
			base := r.logged(seq)
			age := int32(r.header.tick - base.tick)
			switch {
			case base.seq > seq:
				return false, nil
			case base.seq < seq:
				return false, ErrNoBase
			case base.from == base.to:
			case age < 1 || age > maxAge:
				return false, connection.ErrMalformed
			case age-ahead >= window:
				return false, nil
			default:
				c.spans = append(c.spans, span{uint8(age), base.from, base.to})
			}
		}
	}
	return ahead > -window, nil
}

// advance makes a later tick the newest.
func (r *Receiver) advance(tick uint32, ticks int32) {
	for i := range r.slots {
		s := &r.slots[i]
		if leaving := s.held &^ (math.MaxUint64 >> ticks); leaving != 0 {
			age := bits.TrailingZeros64(leaving)
			s.lingers, s.lastTick = s.present>>age&1 == 1, r.line.tick-uint32(age)
		}
		s.marks, s.held = s.moved(ticks), s.held<<ticks
	}
	r.line.tick, r.line.known = tick, r.line.known<<ticks
}

// commit stores the decoded packet, whose tick has the given age. It returns the
// age of the oldest tick that any of its entities had been waiting at, or 0.
func (r *Receiver) commit(age int) (waited int) {
	h, d, stride := &r.header, &r.decoder, r.schema.stride
	for int(h.to) > len(r.slots) {
		r.slots = append(r.slots, slot{})
	}
	for i, e := range d.entries {
		s := &r.slots[e.slot]
		if e.whole {
			r.assign(e.slot, e.id)
			s.starts |= 1 << (age + e.age)
		}
		if last := bits.TrailingZeros64(s.held); last > age && s.present>>last&1 == 1 {
			waited = max(waited, last)
		}
		s.present, s.rows.classes[h.tick%window] = s.present|1<<age, e.class
		copy(s.rows.row(h.tick, stride), d.numbers[i*stride:])
	}
	for i := h.from; i < h.to; i++ {
		r.slots[i].held |= 1 << age
	}
	return waited
}

// assign gives a slot to an id. A sender lets a window pass before either changes hands.
func (r *Receiver) assign(index int32, id uint64) {
	s := &r.slots[index]
	if other, ok := r.byID[id]; ok && other == index {
		return
	} else if ok {
		r.slots[other].marks, r.slots[other].lingers = marks{}, false
	}
	if s.rows == nil {
		s.rows = &rows{ring: make([]int32, window*r.schema.stride)}
	} else if r.byID[s.id] == index {
		delete(r.byID, s.id)
	}
	s.id, s.marks, s.lingers, r.byID[id] = id, marks{}, false, index
}
