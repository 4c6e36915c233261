package ingest

import (
	"bufio"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mlreckon/mlreckon/trace"
)

// Write writes tr as text that [Read] takes with no options, and with no digit
// lost. Only a file's name can mark it as synthetic. Ids pass through [TextCell].
//
// A trace in yards is written as WoWPosition, the layout that says so. That has
// no column for lives, so an avatar's second life gets the id "ID#2".
func Write(w io.Writer, tr *trace.Trace) error {
	out := bufio.NewWriter(w)
	l := lineWriter{separator: ", ", hasZ: tr.HasZ}
	if !tr.Yards {
		l.separator = ","
		l.hasVel = slices.ContainsFunc(tr.Tracks, func(t trace.Track) bool { return t.Vel != nil })
		header := slices.Clone(plainHeader)
		if l.hasVel {
			header = append(header, roleNames[roleVX:roleVZ+1]...)
		}
		if _, err := out.WriteString(strings.Join(append(header, "life\n"), ",")); err != nil {
			return err
		}
	}

	lives := map[string]int{}
	for _, track := range tr.Tracks {
		lives[track.ID]++
		id, ending := TextCell(track.ID), "\n"
		switch life := strconv.Itoa(lives[track.ID]); {
		case !tr.Yards:
			ending = "," + life + ending
		case life != "1":
			id += "#" + life
		}
		if strings.ContainsAny(id, `,"`) {
			id = `"` + strings.ReplaceAll(id, `"`, `""`) + `"`
		}
		for i := range track.Samples {
			if _, err := out.Write(append(l.line(out.AvailableBuffer(), id, track, i), ending...)); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// A lineWriter formats samples. It stands in for encoding/csv, whose separator is one character.
type lineWriter struct {
	separator    string
	hasZ, hasVel bool
}

func (l lineWriter) line(b []byte, id string, track trace.Track, i int) []byte {
	s := track.Samples[i]
	b = strconv.AppendFloat(b, s.T, 'f', -1, 64)
	b = append(append(b, l.separator...), id...)
	b = l.cells(b, s.Pos.X, s.Pos.Y)
	if l.hasZ {
		b = l.cells(b, s.Pos.Z)
	} else {
		b = append(b, l.separator...)
	}
	if math.Abs(s.Facing) > 2*math.Pi { // which could be taken for degrees
		s.Facing = trace.Wrap(s.Facing)
	}
	b = l.cells(b, s.Facing)
	switch {
	case track.Vel != nil && l.hasVel:
		b = l.cells(b, track.Vel[i].X, track.Vel[i].Y, track.Vel[i].Z)
	case l.hasVel:
		b = append(b, ",,,"...)
	}
	return b
}

func (l lineWriter) cells(b []byte, values ...float64) []byte {
	for _, v := range values {
		b = strconv.AppendFloat(append(b, l.separator...), v, 'f', -1, 64)
	}
	return b
}
