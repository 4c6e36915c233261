// Package table shows a file of any format as named columns of text.
package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"

	"github.com/klauspost/compress/gzip"
)

// A Table is an open file.
type Table struct {
	Format   string
	Header   []string
	Line     int  // of the header or first row; 0 if the format has no such line
	Numbered bool // the file names no columns, so Header counts them from 1
	Warcraft bool // the units are known: seconds, radians and yards, with z up
	// Blocks yields all rows, once. Cells may be left empty in columns that are not used.
	Blocks func(used []bool) iter.Seq[Block]

	file *countingReader
}

type (
	// A Block hands a run of rows to use. Blocks may run at the same time.
	Block func(use RowFunc) error
	// A RowFunc takes a cell for each column. The cells are valid until it returns.
	RowFunc func(line int, cells [][]byte) error
)

func failed(err error) Block { return func(RowFunc) error { return err } }

// Open recognises the format of a file by its first bytes. Names that are
// known tell a header from a title above it.
func Open(r io.Reader, known func(name string) bool) (*Table, error) {
	file := newCountingReader(r)
	in := bufio.NewReaderSize(file, firstPageSize)
	if startsWith(in, "\x1f\x8b") {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("damaged gzip: %w", err)
		}
		in = bufio.NewReader(unzipped)
	}
	t := &Table{file: file}
	if startsWith(in, "PAR1") {
		return t, t.openParquet(in)
	}
	switch text, err := newPager(in); {
	case err != nil:
		return nil, err
	case isJSON(text.head):
		return t, t.openJSONLines(text, known)
	case isCombatLog(text.head):
		t.openCombatLog(text)
	default:
		t.openDelimited(text, known)
	}
	return t, nil
}

// startsWith leaves an error in reading to be met again by the next read.
func startsWith(r *bufio.Reader, magic string) bool {
	start, _ := r.Peek(len(magic))
	return string(start) == magic
}

// Share returns how much of the file has been read, or 0 if its size is unknown.
func (t *Table) Share() float64 {
	if t.file.size < max(t.file.read, 1) {
		return 0
	}
	return float64(t.file.read) / float64(t.file.size)
}

type countingReader struct {
	r          io.Reader
	read, size int64
	err        error
}

func newCountingReader(r io.Reader) *countingReader {
	c := &countingReader{r: r}
	switch r := r.(type) {
	case interface{ Len() int }:
		c.size = int64(r.Len())
	case fs.File:
		if info, err := r.Stat(); err == nil {
			c.size = info.Size()
		}
	}
	return c
}

// Read repeats its first error, so that one met while peeking is not lost.
func (c *countingReader) Read(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.r.Read(p)
		c.read += int64(n)
	}
	return n, c.err
}

type lineError struct {
	error
	line int
}

// Errorf returns a fault at one line of a file, or one row of a Parquet file.
func Errorf[Line int | int32](line Line, format string, args ...any) error {
	return lineError{fmt.Errorf(format, args...), int(line)}
}

// InFile puts a file's name before an error, as name:line: where it has a line.
func InFile(name string, err error) error {
	if at, ok := errors.AsType[lineError](err); ok && at.line > 0 {
		return fmt.Errorf("%s:%d: %w", name, at.line, at.error)
	}
	return fmt.Errorf("%s: %w", name, err)
}
