package predictor_test

import (
	"encoding/binary"
	"encoding/hex"
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mlreckon/mlreckon/internal/testkit/transcript"
	"github.com/mlreckon/mlreckon/predictor/wire"
	"github.com/mlreckon/mlreckon/sim/link"
)

var rewrite = flag.Bool("update", false, "rewrite the golden snapshot packets, which needs a new format version")

const goldenSnapshots = "wire/testdata/snapshots.txt"

// goldenInputs returns the inputs of two connections that between them use every part of the format.
func goldenInputs(t *testing.T) (lines []string) {
	t.Helper()
	for seed, what := range []string{
		"delta: spawns, removals and teleports; loss, reordering, duplicates and damage; a budget; an outage",
		"entropy: the same, with the model in the stream",
	} {
		cfg := arena(t)
		if seed == 1 {
			cfg.Model = fitted(t, 0)
		}
		m := newMatch(t, cfg, link.Config{Latency: 60 * ms, Jitter: 45 * ms, Loss: 0.1, Duplicate: 0.05}, uint64(seed))
		c := &crowd{rand.New(rand.NewPCG(2, 2)), map[uint64]float64{0: 0, 3: 0, 5: 0}, 6}
		lines, m.tick = append(lines, "# "+what, "connect"), 1<<29/50_000-30 // so that the header's time wraps
		m.applied = func(packet []byte) {
			if m.tick%16 == 0 {
				lines = append(lines, fmt.Sprintf("apply %d %x", m.now().Microseconds(), packet[:len(packet)-1]))
			}
			lines = append(lines, fmt.Sprintf("apply %d %x", m.now().Microseconds(), packet))
		}
		for step := range 110 {
			if m.budget = math.MaxInt; step >= 60 && step < 72 {
				m.budget = 26
			}
			if step == 90 {
				m.tick += 80
			}
			if m.step(c.observe(m)); step%3 == 0 {
				lines = append(lines, fmt.Sprint("ack ", (m.now()+3*ms).Microseconds()), fmt.Sprint("look ", (m.now()+17*ms).Microseconds()))
			}
		}
		lines = append(lines, fmt.Sprint("look ", (m.now()+time.Second).Microseconds()), fmt.Sprint("look ", (m.now()+time.Minute).Microseconds()))
	}
	return lines
}

func goldenLines(tb testing.TB) (text string, lines []string) {
	tb.Helper()
	file, err := os.ReadFile(goldenSnapshots)
	if err != nil {
		tb.Fatal(err)
	}
	return string(file), strings.Split(string(file), "\n")
}

// TestGoldenSnapshots pins what stored packets decode to, and what is drawn of them to the last bit.
func TestGoldenSnapshots(t *testing.T) {
	replay := func(lines []string) string {
		var text strings.Builder
		w := transcript.NewWriter(&text)
		for _, line := range lines {
			if err := w.Replay(line); err != nil {
				t.Fatal(err)
			}
		}
		return text.String()
	}
	if *rewrite {
		if err := os.WriteFile(goldenSnapshots, []byte(replay(goldenInputs(t))), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, lines := goldenLines(t)
	if diff := cmp.Diff(want, replay(lines)); diff != "" {
		t.Errorf("the format changed (-want +got):\n%s", diff)
	}
}

// FuzzSnapshots changes one golden packet and mends its checksum, so as to reach the decoders.
func FuzzSnapshots(f *testing.F) {
	_, lines := goldenLines(f)
	var packets [][]byte
	for _, line := range lines {
		if words := strings.Fields(line); line == "connect" {
			packets = nil // keep the last connection, which has both coders
		} else if len(words) == 3 && words[0] == "apply" {
			packet, _ := hex.DecodeString(words[2])
			packets = append(packets, packet)
		}
	}
	for i := 0; i < len(packets); i += 7 {
		f.Add(uint8(i), packets[i][:len(packets[i])-1], int64(i))
	}
	sum := func(p []byte) uint32 { return crc32.Update(crc32.ChecksumIEEE(p[:3]), crc32.IEEETable, p[7:]) }
	f.Fuzz(func(t *testing.T, which uint8, changed []byte, now int64) {
		r := wire.NewReceiver(wire.ReceiverOptions{})
		for i, packet := range packets[:min(int(which)+9, len(packets))] {
			at := time.Duration(i) * fastTick
			if i == int(which) && len(changed) >= 7 {
				key := sum(packet) ^ binary.LittleEndian.Uint32(packet[3:])
				packet, at = slices.Clone(changed), time.Duration(now)
				binary.LittleEndian.PutUint32(packet[3:], sum(packet)^key)
			}
			_ = r.Apply(at, packet)
			for id, pose := range r.All(at) {
				if sum := pose.Pos.X + pose.Pos.Y + pose.Pos.Z; math.IsNaN(sum) || math.IsInf(sum, 0) {
					t.Errorf("entity %d is at %v", id, pose.Pos)
				}
			}
		}
	})
}
