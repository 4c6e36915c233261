package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/sim/link"
)

// A row is what each coder sent of one world.
type row struct {
	game        string
	avatars     int     // at most
	meanAvatars float64 // fewer if an overlay runs out of tracks
	repeated    float64 // the share of the movement that was played before
	ticks       int64
	length      time.Duration
	traffic     map[string]traffic // by coder
}

type table struct {
	link  link.Config
	rows  []row
	notes []string
}

var header = []string{
	"Game", "Avatars (mean)", "Minutes", "Hand-written", "`delta`", "`chain`", "`entropy`", "`online`",
	"`entropy` over hand-written", "`entropy` over `delta`", "`online` over hand-written", "Acks: hand-written, most of ours",
}

func (r *row) cells() []string {
	perTick := func(bytes int64) string { return fmt.Sprintf("%.1f", float64(bytes)/float64(r.ticks)) }
	ratio := func(a, b string) string {
		return fmt.Sprintf("%.2f", float64(r.traffic[a].down)/float64(r.traffic[b].down))
	}
	cells := []string{
		strings.ReplaceAll(r.game, "|", `\|`),
		fmt.Sprintf("%d (%.0f)", r.avatars, r.meanAvatars),
		fmt.Sprintf("%.1f", r.length.Minutes()),
	}
	var ourAcks int64
	for _, coder := range coders {
		cells = append(cells, perTick(r.traffic[coder].down))
		if coder != handWritten {
			ourAcks = max(ourAcks, r.traffic[coder].acks)
		}
	}
	return append(cells,
		ratio("entropy", handWritten), ratio("entropy", "delta"), ratio("online", handWritten),
		perTick(r.traffic[handWritten].acks)+", "+perTick(ourAcks))
}

func (t *table) print(w io.Writer) error {
	var text strings.Builder
	line := func(cells []string) { fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | ")) }
	line(header)
	fmt.Fprintf(&text, "|%s\n", strings.Repeat("---|", len(header)))
	for _, r := range t.rows {
		line(r.cells())
	}
	fmt.Fprintf(&text, "\nBytes a tick for one client, with %d of UDP and IPv4 in each packet. ", sim.PacketOverhead)
	fmt.Fprintf(&text, "Each way, the link has %v of latency, %v of jitter and %g%% loss.\n", t.link.Latency, t.link.Jitter, 100*t.link.Loss)
	fmt.Fprintln(&text, "`entropy`'s model is shipped. `online` starts cold, and its downloads are counted.")
	for _, note := range t.notes {
		fmt.Fprintln(&text, note)
	}
	for _, r := range t.rows {
		if r.repeated > 0 {
			fmt.Fprintf(&text, "With %d players, %.0f%% of the movement repeats earlier tracks.\n", r.avatars, 100*r.repeated)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
