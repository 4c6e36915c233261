package ingest

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/internal/csvcell"
	"github.com/mlreckon/mlreckon/trace"
)

// Write writes tr as text that [Read] takes with no options, and with no digit
// lost. Only a file's name can mark it as synthetic.
//
// A trace in yards is written as WoWPosition, the layout that says so. That has
// no column for lives, so an avatar's second life gets the id "ID#2".
func Write(w io.Writer, tr *trace.Trace) error {
	out := bufio.NewWriter(w)
	separator := ", "
	header := []string{"time", "id", "x", "y", "z", "facing"}
	if !tr.Yards {
		separator = ","
		if slices.ContainsFunc(tr.Tracks, func(t trace.Track) bool { return t.Vel != nil }) {
			header = append(header, "vx", "vy", "vz")
		}
		header = append(header, "class", schema.OwnLife)
		fmt.Fprintln(out, strings.Join(header, separator))
	}
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	lives := map[string]int{}
	for _, track := range tr.Tracks {
		lives[track.ID]++
		row := make([]string, len(header))
		id := track.ID
		if life := strconv.Itoa(lives[id]); !tr.Yards {
			row[len(row)-2] = csvcell.Quoted(track.Class)
			row[len(row)-1] = life
		} else if life != "1" {
			id += "#" + life
		}
		row[1] = csvcell.Quoted(id)
		for i, s := range track.Samples {
			if math.Abs(s.Facing) > 2*math.Pi { // which could be taken for degrees
				s.Facing = trace.Wrap(s.Facing)
			}
			row[0] = number(s.T)
			row[2] = number(s.Pos.X)
			row[3] = number(s.Pos.Y)
			row[5] = number(s.Facing)
			if tr.HasZ {
				row[4] = number(s.Pos.Z)
			}
			if track.Vel != nil && !tr.Yards {
				row[6], row[7], row[8] = number(track.Vel[i].X), number(track.Vel[i].Y), number(track.Vel[i].Z)
			}
			fmt.Fprintln(out, strings.Join(row, separator)) // Flush reports a failure
		}
	}
	return out.Flush()
}
