package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go"
)

const blockRows = 8192

var valueBuffers = sync.Pool{New: func() any { return new([]parquet.Value) }}

// A leaf is a column of a Parquet file that has one value a row, or one list of numbers.
type leaf struct {
	*parquet.Column
	first, width int // its cells in a row
	text         formatter
}

// openParquetStream holds the whole file, since its index is at the end.
func (p *part) openParquetStream(r io.Reader) error {
	whole, err := io.ReadAll(io.LimitReader(r, maxWhole+1))
	if err != nil {
		return fmt.Errorf("cannot read it to the end: %w", err)
	}
	if len(whole) > maxWhole {
		return errTooLarge
	}
	return p.openParquet(io.NewSectionReader(bytes.NewReader(whole), 0, int64(len(whole))))
}

func (p *part) openParquet(r *io.SectionReader) (err error) {
	defer catchDamage(&err)
	file, err := parquet.OpenFile(r, r.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return damaged(err)
	}
	leaves := p.addLeaves(nil, file.Root(), durationUnits(file))
	p.Format = "Parquet"
	p.done = 0
	p.size = file.NumRows()
	p.read = func(used []bool, emit func(Block) error) (err error) {
		defer catchDamage(&err)
		for _, group := range file.RowGroups() {
			if err := p.readRowGroup(group, leaves, used, emit); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}

// addLeaves names the values under a column as JSON's are named: pos.x for a
// struct's field, and for a list's first element. A type's unit follows in brackets.
func (p *part) addLeaves(leaves []leaf, parent *parquet.Column, durations map[string]string) []leaf {
	for _, column := range parent.Columns() {
		name := strings.Join(column.Path(), ".")
		inner := column
		for len(inner.Columns()) == 1 && (inner.Repeated() || inner.Columns()[0].Repeated()) {
			inner = inner.Columns()[0]
		}
		switch {
		case !inner.Leaf() && inner.MaxRepetitionLevel() == 0:
			leaves = p.addLeaves(leaves, column, durations)
		case inner.Leaf() && inner.MaxRepetitionLevel() == 0:
			text, unit := formatterOf(inner.Type())
			unit += durations[name]
			if unit != "" {
				name += " (" + unit + ")"
			}
			leaves = append(leaves, leaf{inner, len(p.Header), 1, text})
			p.Header = append(p.Header, name)
		case inner.Leaf() && inner.MaxRepetitionLevel() == 1 && inner.Type().Kind() != parquet.ByteArray:
			text, _ := formatterOf(inner.Type())
			leaves = append(leaves, leaf{inner, len(p.Header), 4, text})
			p.Header = append(p.Header, name+".x", name+".y", name+".z", name+".w")
		}
	}
	return leaves
}

func (p *part) readRowGroup(group parquet.RowGroup, leaves []leaf, used []bool, emit func(Block) error) error {
	var readers []*leafReader
	for _, l := range leaves {
		for _, isUsed := range used[l.first:][:l.width] {
			if isUsed {
				values := parquet.NewColumnChunkValueReader(group.ColumnChunks()[l.Index()])
				defer values.Close() //nolint:errcheck // only read
				readers = append(readers, &leafReader{leaf: l, values: values})
				break
			}
		}
	}
	for left := group.NumRows(); left > 0; left -= blockRows {
		first := p.lastLine + 1
		rows := int(min(left, blockRows))
		p.lastLine += rows
		p.done += int64(rows)
		if p.lastLine > maxLines {
			return fmt.Errorf("more rows than the limit of %d: split the file", maxLines)
		}
		columns := make([]*[]parquet.Value, len(readers))
		for c, r := range readers {
			columns[c] = valueBuffers.Get().(*[]parquet.Value)
			*columns[c] = append((*columns[c])[:0], make([]parquet.Value, rows*r.width)...)
			if err := r.fill(*columns[c]); err != nil {
				return damaged(fmt.Errorf("column %q: %w", p.Header[r.first], err))
			}
		}
		if err := emit(func(use RowFunc) (err error) {
			defer catchDamage(&err)
			cells := newCells(len(used))
			for i := 0; i < rows && err == nil; i++ {
				for c, r := range readers {
					r.write(cells, (*columns[c])[i*r.width:])
				}
				err = use(first+i, cells)
			}
			for _, column := range columns {
				valueBuffers.Put(column)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func (l *leaf) write(cells [][]byte, values []parquet.Value) {
	for k, v := range values[:l.width] {
		cell := &cells[l.first+k]
		*cell = (*cell)[:0]
		if !v.IsNull() {
			*cell = l.text(*cell, v)
		}
	}
}

type leafReader struct {
	leaf
	values parquet.ValueReader
	buffer [256]parquet.Value
	unread []parquet.Value
}

// fill puts width values in out for each of the next rows. After a short list it leaves nulls.
func (r *leafReader) fill(out []parquet.Value) error {
	rows := len(out) / r.width
	for row, element := -1, 0; ; r.unread, element = r.unread[1:], element+1 {
		if len(r.unread) == 0 {
			n, err := r.values.ReadValues(r.buffer[:])
			r.unread = r.buffer[:n]
			if n == 0 && row == rows-1 && errors.Is(err, io.EOF) {
				return nil
			} else if n == 0 {
				return err
			}
		}
		if r.unread[0].RepetitionLevel() == 0 {
			row++
			element = 0
			if row == rows {
				return nil
			}
		}
		if element < r.width {
			out[row*r.width+element] = r.unread[0].Clone() // or its bytes would go with their page
		}
	}
}

// damaged does not wrap its cause, which may be an io.EOF that is not the file's end.
func damaged(cause error) error { return errors.New("damaged Parquet: " + cause.Error()) }

// catchDamage turns a panic into an error: the Parquet reader panics on some damage.
func catchDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}
