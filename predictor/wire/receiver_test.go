package wire_test

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/predictor/wire"
)

func TestBadPacketsChangeNothing(t *testing.T) {
	packets := goldenPackets(goldenFormats()[0])
	hello, removal := packets[0].bytes, packets[len(packets)-1].bytes
	changed := func(packet []byte, at int, bits byte) []byte {
		packet = slices.Clone(packet)
		packet[at] ^= bits
		return packet
	}
	if err := wire.NewReceiver(wire.ReceiverOptions{}).Apply(0, removal); !errors.Is(err, wire.ErrNoFormat) {
		t.Errorf("a packet before the format gave %v", err)
	}
	for name, tt := range map[string]struct {
		packet []byte
		want   string
	}{
		"empty":                          {nil, "malformed"},
		"cut in the header":              {removal[:5], "malformed"},
		"cut after a whole first record": {removal[:len(removal)-2], "malformed"},
		"too long":                       {make([]byte, wire.MaxPacket+1), "malformed"},
		"snapshots of an older release":  {changed(removal, 2, 3), "version 2"},
		"snapshots":                      {changed(removal, 2, 6), "another connection"},
		"another connection":             {changed(hello, 16, 1), "another connection"},
		"negative step":                  {changed(hello, 25, 0x80), "step"},
	} {
		r := wire.NewReceiver(wire.ReceiverOptions{})
		if err := r.Apply(0, hello); err != nil {
			t.Fatal(err)
		}
		r.AppendAck(nil, 0)
		before := maps.Collect(r.All(time.Second))
		if err := r.Apply(time.Second, tt.packet); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got error %v, want %q in it", name, err, tt.want)
		}
		if !maps.Equal(before, maps.Collect(r.All(time.Second))) || len(r.AppendAck(nil, time.Second)) > 0 {
			t.Errorf("%s: the packet was refused, yet applied or acknowledged", name)
		}
	}
}

func FuzzReceiver(f *testing.F) {
	for _, format := range goldenFormats() {
		packets := goldenPackets(format)
		for _, p := range packets {
			f.Add(packets[0].bytes, p.bytes, int64(p.arrives))
		}
	}
	f.Fuzz(func(t *testing.T, first, second []byte, now int64) {
		r := wire.NewReceiver(wire.ReceiverOptions{Smoothing: time.Second})
		_, _ = r.Apply(0, first), r.Apply(time.Duration(now), second)
		avatars := 0
		for id, pose := range r.All(time.Duration(now)) {
			avatars++
			if sum := pose.Pos.X + pose.Pos.Y + pose.Pos.Z; math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("avatar %d is at %v", id, pose.Pos)
			}
		}
		if avatars > len(first)+len(second) {
			t.Errorf("%d avatars came from %d bytes", avatars, len(first)+len(second))
		}
		if ack := r.AppendAck(nil, time.Duration(now)); len(ack) > wire.MaxAck {
			t.Errorf("the ack has %d bytes", len(ack))
		}
	})
}
