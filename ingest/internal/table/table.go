// Package table shows a file of any format, or the parts of one table, as named columns of text.
package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

// A File is a whole table, or one part of it.
type File struct {
	Name string
	Open func() (io.ReadCloser, error)
	Size int64 // of one part among several, in bytes; 0 if unknown
	// Keys and Values are further columns, the same in every row, as a Hive folder's name gives them.
	Keys, Values []string
}

// Hints tell which column names have a meaning. Some formats need that to find their header or rows.
type Hints struct {
	Known      func(name string) bool // such a column would be read
	IsPosition func(name string) bool // it holds x
	IsTime     func(name string) bool
	IsID       func(name string) bool
	Lists      []string // the JSON keys that hold avatars, in lower case; nil to work them out
}

type (
	// A Block hands a run of rows to use. Blocks may run at the same time.
	Block func(use RowFunc) error
	// A RowFunc takes a cell for each column. The cells are valid until it returns.
	RowFunc func(line int, cells [][]byte) error
)

// ErrCutShort is how a [Block] ends whose last line was not written to its end. Its other rows are sound.
var ErrCutShort = errors.New("the last line is cut short")

// A Table is the rows of its files, in order. Its lines are numbered on from one
// file to the next, and [Table.Explain] turns them back.
type Table struct {
	Heading
	Skipped        Skipped
	files          []File
	hints          Hints
	starts         []int // the line before the first of each file that has been opened
	current        *part
	size, sizeRead int64    // of all files, and of those before the current one
	names          []string // of numbered columns
}

// Open reads as far as the first header. Even if it fails, the table can explain that, and must be closed.
func Open(files []File, hints Hints) (*Table, error) {
	t := &Table{files: files, hints: hints, current: &part{lastLine: -1}}
	for _, file := range files {
		t.size += file.Size
	}
	err := t.openNext()
	t.Heading = t.current.Heading
	t.Header = slices.Clone(t.Header)
	for _, key := range t.file().Keys {
		if !slices.Contains(t.Header, key) {
			t.Header = append(t.Header, key)
		}
	}
	return t, err
}

// openNext opens the next file that is not empty, or else the last.
func (t *Table) openNext() error {
	t.Close()
	if t.starts != nil {
		t.sizeRead += t.file().Size
	}
	start := t.current.lastLine + 1
	t.starts = append(t.starts, start)
	t.current = &part{lastLine: start, skipped: &t.Skipped}
	err := t.current.open(t.file(), t.hints)
	if errors.Is(err, errEmpty) && len(t.starts) < len(t.files) {
		return t.openNext()
	}
	if t.current.Numbered {
		copy(t.current.Header, t.names)
	}
	return At(start, err)
}

// Rename gives names to the first of a table's numbered columns.
func (t *Table) Rename(names []string) {
	t.names = names
	copy(t.Header, names)
	copy(t.current.Header, names)
}

func (t *Table) file() File { return t.files[len(t.starts)-1] }

// Close closes the file that is being read.
func (t *Table) Close() {
	if t.current.closer != nil {
		_ = t.current.closer.Close() // it was only read
	}
}

// Share returns how much of the table has been read, or 0 if its size is unknown.
// For parts it errs low, since large ones are compressed better than small ones.
func (t *Table) Share() float64 {
	if len(t.files) == 1 {
		return t.current.share()
	}
	return (float64(t.sizeRead) + t.current.share()*float64(t.file().Size)) / float64(max(t.size, 1)) * 2 / 3
}

var errStopped = errors.New("no more blocks are wanted")

// Blocks yields all rows, once. Cells may be left empty in columns that are not used.
func (t *Table) Blocks(used []bool) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		emit := func(b Block) error {
			if !yield(b) {
				return errStopped
			}
			return nil
		}
		err := t.readPart(used, emit)
		for err == nil && len(t.starts) < len(t.files) {
			err = t.openNext()
			if err == nil {
				err = t.readPart(used, emit)
			}
		}
		if err != nil && !errors.Is(err, errStopped) && !errors.Is(err, errEmpty) {
			yield(func(RowFunc) error { return err })
		}
	}
}

// readPart puts the current file's cells under the table's header.
func (t *Table) readPart(used []bool, emit func(Block) error) error {
	p := t.current
	file := t.file()
	start := t.starts[len(t.starts)-1]
	if slices.Equal(p.Header, t.Header) {
		return At(start, p.read(used, emit))
	}
	from := make([]int, len(used))
	fixed := make([][]byte, len(used))
	wanted := make([]bool, len(p.Header))
	for i, name := range t.Header {
		from[i] = slices.Index(p.Header, name)
		switch key := slices.Index(file.Keys, name); {
		case from[i] >= 0:
			wanted[from[i]] = wanted[from[i]] || used[i]
		case key >= 0:
			fixed[i] = []byte(file.Values[key])
		case used[i]:
			return At(cmp.Or(p.Line, start), fmt.Errorf("the table's first part has a column %q, but this one has not", name))
		}
	}
	return At(start, p.read(wanted, func(b Block) error {
		return emit(func(use RowFunc) error {
			row := slices.Clone(fixed)
			return b(func(line int, cells [][]byte) error {
				for i, c := range from {
					if c >= 0 {
						row[i] = cells[c]
					}
				}
				return use(line, row)
			})
		})
	}))
}
