package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/mlreckon/mlreckon/trace"
)

// A Summary says how a file was understood.
type Summary struct {
	Name    string   `json:"name"`
	Format  string   `json:"format"`
	Columns []Column `json:"columns"`
	Time    string   `json:"time"`   // the unit, such as "ticks at 64 Hz"
	Facing  string   `json:"facing"` // such as "degrees from +z towards +x", or "none"
	Up      string   `json:"up"`     // the file's axis that became z
	LeftOut LeftOut  `json:"left_out"`
}

// A Column is a column of the file that was read, and what as.
type Column struct {
	Role string `json:"role"`
	Name string `json:"name"`
}

// LeftOut counts the rows that gave no sample, by cause.
type LeftOut struct {
	Repeated    int `json:"repeated"`    // the same avatar, time and position as another
	Conflicting int `json:"conflicting"` // the same avatar and time as another, elsewhere
	Dead        int `json:"dead"`
	Unplaced    int `json:"unplaced"` // no position of a player
	Filtered    int `json:"filtered"` // by Options.Where
}

// Read reads one trace. The name is for messages, and marks the trace as
// synthetic if its last element contains that word.
func Read(ctx context.Context, r io.Reader, name string, opts Options) (*trace.Trace, Summary, error) {
	if err := opts.Validate(); err != nil {
		return nil, Summary{}, err
	}
	tr, summary, err := read(ctx, r, opts)
	if err != nil {
		return nil, Summary{}, inFile(name, err)
	}
	tr.Name, summary.Name = name, name
	tr.Synthetic = strings.Contains(strings.ToLower(filepath.Base(name)), "synthetic")
	return tr, summary, nil
}

func read(ctx context.Context, r io.Reader, opts Options) (*trace.Trace, Summary, error) {
	in := newMeter(r)
	t, err := open(ctx, in, opts)
	if err != nil {
		return nil, Summary{}, err
	}
	if t.warcraft {
		opts = opts.Or(Options{TimeUnit: "s", AngleUnit: radians, Repeats: t.repeats})
	}
	l, err := newLayout(t.header, opts)
	if err != nil {
		if t.headerLine > 0 {
			err = lineError{t.headerLine, err}
		}
		return nil, Summary{}, err
	}
	all, err := readRows(ctx, t, l, in.share)
	if err != nil {
		return nil, Summary{}, err
	}
	if err := cmp.Or(all.check(opts.DecimalMark), checkAxes(l, all.facts)); err != nil {
		return nil, Summary{}, err
	}

	summary := Summary{Format: t.format, LeftOut: LeftOut{Unplaced: all.unplaced, Filtered: all.others}}
	for r := range roles {
		if l.uses(r) {
			summary.Columns = append(summary.Columns, Column{roleNames[r], l.name(r)})
		}
	}
	avatars, err := all.group(ctx)
	if err != nil {
		return nil, summary, err
	}
	lives, err := all.lives(avatars, l, opts.Repeats, &summary.LeftOut)
	if err != nil {
		return nil, summary, err
	}
	if len(lives) == 0 {
		return nil, summary, whyNoSamples(t, summary.LeftOut)
	}
	tr, err := all.interpret(lives, l, opts, &summary)
	if err != nil {
		return nil, summary, err
	}
	tr.Yards = t.warcraft
	return tr, summary, nil
}

// open recognises the format of a file by its first bytes.
func open(ctx context.Context, in *meter, opts Options) (table, error) {
	r, err := decompress(in)
	if err != nil {
		return table{}, err
	}
	if startsWith(r, "PAR1") {
		return openParquet(ctx, r, opts)
	}
	text := newPager(r)
	head, err := text.peek()
	switch {
	case err != nil:
		return table{}, err
	case isJSON(head):
		return openJSONLines(text, head)
	case isCombatLog(head):
		return openCombatLog(text, head), nil
	}
	return openDelimited(text, head, opts)
}

func decompress(r io.Reader) (*bufio.Reader, error) {
	buffered := bufio.NewReaderSize(r, firstPageSize)
	if !startsWith(buffered, "\x1f\x8b") {
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, fmt.Errorf("damaged gzip: %w", err)
	}
	return bufio.NewReader(unzipped), nil
}

// startsWith leaves an error in reading to be met again by the next read.
func startsWith(r *bufio.Reader, magic string) bool {
	start, _ := r.Peek(len(magic))
	return bytes.Equal(start, []byte(magic))
}

func whyNoSamples(t table, left LeftOut) error {
	switch {
	case left.Filtered > 0:
		return errors.New("no samples match --where")
	case t.format == combatLogFormat:
		return errors.New("no player has a position: record with Advanced Combat Logging turned on")
	case left.Dead+left.Unplaced > 0:
		return errors.New("no samples: every row is dead or has no position")
	}
	return errors.New("no samples: the table is empty")
}

// interpret makes a trace of the rows, in seconds and radians with z up.
func (r *rows) interpret(lives []span, l *layout, opts Options, summary *Summary) (*trace.Trace, error) {
	slices.SortFunc(lives, func(a, b span) int {
		return cmp.Or(cmp.Compare(r.samples[a.from].T, r.samples[b.from].T), cmp.Compare(a.id, b.id))
	})
	tr := &trace.Trace{Tracks: make([]trace.Track, len(lives)), HasZ: r.filled[1] > 0 && r.filled[2] > 0}
	for k, s := range lives {
		tr.Tracks[k] = trace.Track{ID: s.id, Samples: r.samples[s.from:s.to:s.to]}
	}

	clock, err := findClock(tr, l, r.facts, opts)
	if err != nil {
		return nil, err
	}
	summary.Time = clock.name
	if err := r.setClock(tr, lives, clock); err != nil {
		return nil, err
	}
	if summary.Up, err = findUp(tr, l, r.facts, opts); err != nil {
		return nil, err
	}
	if summary.Up == "y" {
		r.turnUpright()
	}
	if summary.Facing, err = r.setFacing(tr, l, summary.Up, opts); err != nil {
		return nil, err
	}
	if l.uses(roleVX) {
		err = r.setVelocities(tr, lives)
	}
	return tr, err
}

// A meter measures how much of a file has been read.
type meter struct {
	r          io.Reader
	read, size int64
	err        error
}

func newMeter(r io.Reader) *meter {
	m := &meter{r: r}
	switch r := r.(type) {
	case interface{ Len() int }:
		m.size = int64(r.Len())
	case fs.File:
		if info, err := r.Stat(); err == nil {
			m.size = info.Size()
		}
	}
	return m
}

// Read repeats its first error, so that one met while peeking is not lost.
func (m *meter) Read(p []byte) (n int, err error) {
	if m.err == nil {
		n, m.err = m.r.Read(p)
		m.read += int64(n)
	}
	return n, m.err
}

// share returns 0 if the size is unknown.
func (m *meter) share() float64 {
	if m.size < m.read || m.size == 0 {
		return 0
	}
	return float64(m.read) / float64(m.size)
}
