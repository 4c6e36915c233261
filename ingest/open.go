package ingest

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"
)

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
