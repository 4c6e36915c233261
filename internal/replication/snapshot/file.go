package snapshot

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
)

// A file is a schema or a model. It travels in blocks, in packets of its own.
type file struct {
	data []byte
	hash uint32
}

const (
	blockSize  = 256
	fileHeader = 12 // the hash, the size and the first block, as 32 bits each
)

func newFile(data []byte) file { return file{data, crc32.ChecksumIEEE(data)} }

func blockCount(size int) int { return (size + blockSize - 1) / blockSize }

type blockState uint8

const (
	unsent blockState = iota
	flying
	arrived
)

// An upload is a file on its way to one receiver.
type upload struct {
	file
	states []blockState
	counts [arrived + 1]int // of the blocks in each state
	next   int              // the block after the last one sent
}

// blocks is the part of a file that one packet carried.
type blocks struct {
	upload   *upload
	hash     uint32
	from, to int
}

func (u *upload) start(f file) {
	n := blockCount(len(f.data))
	*u = upload{file: f, states: make([]blockState, n), counts: [...]int{unsent: n, arrived: 0}}
}

func (u *upload) waiting() bool  { return u.counts[unsent] > 0 }
func (u *upload) complete() bool { return u.data != nil && u.counts[arrived] == len(u.states) }

// retry sends again what is not yet acknowledged, without waiting for it to be overdue.
func (u *upload) retry() {
	if u.counts[flying] > 0 && !u.waiting() {
		blocks{u, u.hash, 0, len(u.states)}.mark(unsent)
	}
}

func (b blocks) mark(state blockState) {
	u := b.upload
	for i := b.from; i < b.to && u.hash == b.hash && i < len(u.states); i++ {
		if u.states[i] != arrived {
			u.counts[u.states[i]]--
			u.states[i] = state
			u.counts[state]++
		}
	}
}

// appendFile appends a packet with the next blocks that wait, if one fits.
func (p *Peer) appendFile(buf []byte, budget int, k kind, u *upload) []byte {
	h := header{Header: p.next(), kind: k}
	packet := h.append(buf)
	room := budget - (len(packet) - len(buf)) - fileHeader
	b := blocks{upload: u, hash: u.hash, from: u.next % len(u.states)}
	for u.states[b.from] != unsent {
		b.from = (b.from + 1) % len(u.states)
	}
	rest := u.data[b.from*blockSize:]
	for b.to = b.from; b.to < len(u.states) && u.states[b.to] == unsent && min((b.to+1-b.from)*blockSize, len(rest)) <= room; {
		b.to++
	}
	if b.to == b.from {
		return buf
	}
	for _, n := range [...]uint32{u.hash, uint32(len(u.data)), uint32(b.from)} {
		packet = binary.LittleEndian.AppendUint32(packet, n)
	}
	packet = append(packet, rest[:min((b.to-b.from)*blockSize, len(rest))]...)
	seal(packet[len(buf):], uint32(h.ID))
	b.mark(flying)
	u.next = b.to
	p.Record(b)
	p.sent(&h, 0, 0, len(packet)-len(buf))
	return packet
}

// A download is a file as far as it has arrived.
type download struct {
	file
	has     []bool
	missing int
}

var errOtherFile = errors.New("a late packet of an earlier file")

// add takes in what follows the header of a file's packet, and reports whether
// that completed the file. Only the newest packet may start another file.
func (d *download) add(body []byte, newest bool) (complete bool, err error) {
	if len(body) <= fileHeader {
		return false, connection.ErrMalformed
	}
	le := binary.LittleEndian
	hash, size, at, body := le.Uint32(body), int64(le.Uint32(body[4:])), int64(le.Uint32(body[8:]))*blockSize, body[fileHeader:]
	if end := at + int64(len(body)); size > entropy.MaxBytes || end > size || end < size && len(body)%blockSize != 0 {
		return false, connection.ErrMalformed
	}
	if hash != d.hash || int(size) != len(d.data) {
		if !newest && d.data != nil {
			return false, errOtherFile
		}
		n := blockCount(int(size))
		*d = download{file{make([]byte, size), hash}, make([]bool, n), n}
	}
	if d.missing == 0 {
		return false, nil
	}
	copy(d.data[at:], body)
	for i := range blockCount(len(body)) {
		if block := int(at/blockSize) + i; !d.has[block] {
			d.has[block], d.missing = true, d.missing-1
		}
	}
	if d.missing == 0 && newFile(d.data).hash != hash {
		*d = download{}
		return false, connection.ErrMalformed
	}
	return d.missing == 0, nil
}
