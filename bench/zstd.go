package main

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/klauspost/compress/dict"
	"github.com/klauspost/compress/zstd"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// zstdMagic is the bytes at the start of every frame, which a game would not send.
const zstdMagic = 4

// measureZstd compresses each snapshot's differences with a dictionary that is trained on another match.
func measureZstd(fit, test *match, secondOrder bool) (c codec, err error) {
	var samples [][]byte
	d := diffCoder{layout: fit.layout, secondOrder: secondOrder}
	for _, tick := range fit.ticks {
		samples = append(samples, d.encode(nil, tick))
	}
	dictionary, err := dict.BuildZstdDict(samples, dict.Options{MaxDictSize: 64 << 10, HashBytes: 4, ZstdDictID: 1, ZstdLevel: zstd.SpeedDefault})
	if err != nil {
		return c, err
	}
	encoder, encoderErr := zstd.NewWriter(nil, zstd.WithEncoderDict(dictionary), zstd.WithEncoderCRC(false),
		zstd.WithEncoderConcurrency(1), zstd.WithAllLitEntropyCompression(true))
	decoder, decoderErr := zstd.NewReader(nil, zstd.WithDecoderDicts(dictionary), zstd.WithDecoderConcurrency(1))
	if err := errors.Join(encoderErr, decoderErr); err != nil {
		return c, err
	}
	defer decoder.Close()

	var plain []byte
	frames := make([][]byte, len(test.ticks))
	c.Encode, _ = leastCPU(func() error {
		d = diffCoder{layout: test.layout, secondOrder: secondOrder}
		for i, tick := range test.ticks {
			plain = d.encode(plain[:0], tick)
			frames[i] = encoder.EncodeAll(plain, frames[i][:0])
		}
		return nil
	})
	c.Decode, err = leastCPU(func() (err error) {
		d = diffCoder{layout: test.layout, secondOrder: secondOrder}
		for _, frame := range frames {
			plain, err = decoder.DecodeAll(frame, plain[:0])
			if err != nil {
				return err
			}
			d.decode(plain)
		}
		return nil
	})
	same := func(a diffAvatar, b matchRow) bool { return a.id == b.ID && slices.Equal(a.numbers, b.Numbers) }
	if err == nil && !slices.EqualFunc(d.avatars, test.ticks[len(test.ticks)-1].Rows, same) {
		err = errors.New("zstd's receiver ended with other numbers than were sent")
	}
	for _, frame := range frames {
		c.Bits += 8 * float64(len(frame)-zstdMagic) / test.rows()
	}
	c.Encode /= float64(len(frames))
	c.Decode /= float64(len(frames))
	return c, err
}

// A diffCoder is one end of a plain coding of snapshots: the ids that left and came, and
// then each number of every avatar in turn, less its last value, as varints.
type diffCoder struct {
	layout      *field.Layout
	secondOrder bool // the last difference is taken off too
	avatars     []diffAvatar
}

type diffAvatar struct {
	id             uint64
	numbers, steps []int32
	seen           bool // its numbers are from a snapshot
}

func (d *diffCoder) find(id uint64) (int, bool) {
	return slices.BinarySearchFunc(d.avatars, id, func(a diffAvatar, id uint64) int { return int(a.id) - int(id) })
}

// toggle adds an avatar, or removes it if it is there.
func (d *diffCoder) toggle(id uint64) {
	if i, found := d.find(id); found {
		d.avatars = slices.Delete(d.avatars, i, i+1)
	} else {
		d.avatars = slices.Insert(d.avatars, i, diffAvatar{id: id, numbers: make([]int32, d.layout.Width), steps: make([]int32, d.layout.Width)})
	}
}

func (d *diffCoder) encode(buf []byte, tick matchTick) []byte {
	for _, id := range tick.Gone {
		d.toggle(id)
		buf = binary.AppendUvarint(buf, id+1)
	}
	for i, row := range tick.Rows {
		if i == len(d.avatars) || d.avatars[i].id != row.ID {
			d.toggle(row.ID)
			buf = binary.AppendUvarint(buf, row.ID+1)
		}
	}
	buf = append(buf, 0)
	for n, turn := range d.layout.Turns {
		for i, row := range tick.Rows {
			a := &d.avatars[i]
			step := turn.Change(a.numbers[n], row.Numbers[n])
			buf = binary.AppendVarint(buf, int64(step-a.steps[n]))
			d.move(a, n, step)
		}
	}
	return buf
}

func (d *diffCoder) decode(buf []byte) {
	for {
		id, size := binary.Uvarint(buf)
		buf = buf[size:]
		if id == 0 {
			break
		}
		d.toggle(id - 1)
	}
	for n := range d.layout.Width {
		for i := range d.avatars {
			miss, size := binary.Varint(buf)
			d.move(&d.avatars[i], n, int32(miss)+d.avatars[i].steps[n])
			buf = buf[size:]
		}
	}
}

func (d *diffCoder) move(a *diffAvatar, n int, step int32) {
	a.numbers[n] = d.layout.Turns[n].Add(a.numbers[n], step)
	if d.secondOrder && a.seen {
		a.steps[n] = step
	}
	if n == d.layout.Width-1 {
		a.seen = true
	}
}
