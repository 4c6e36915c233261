package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"
)

// A parquetFile reads the columns that a layout uses, some rows at a time.
type parquetFile struct {
	width   int
	places  []int // of each reader's column in a row
	readers []*pqarrow.ColumnReader
	row     int
	rows    int
}

func openParquet(ctx context.Context, r io.Reader, opts Options) (t table, err error) {
	defer catchDamage(&err)
	// The index is at the end of the file, so it cannot be streamed.
	whole, err := io.ReadAll(io.LimitReader(r, MaxParquet+1))
	if err != nil {
		return t, err
	}
	if len(whole) > MaxParquet {
		return t, fmt.Errorf("larger than the limit of %d GiB for Parquet: split the file", MaxParquet>>30)
	}
	var mem boundedAllocator
	raw, err := file.NewParquetReader(bytes.NewReader(whole), file.WithReadProps(parquet.NewReaderProperties(&mem)))
	if err != nil {
		return t, damaged(err)
	}
	if raw.NumRows() > MaxSamples {
		return t, fmt.Errorf("more rows than the limit of %d: split the file", MaxSamples)
	}
	reader, err := pqarrow.NewFileReader(raw, pqarrow.ArrowReadProperties{}, &mem)
	if err != nil {
		return t, damaged(err)
	}

	fields := reader.Manifest.Fields
	for _, field := range fields {
		t.header = append(t.header, field.Field.Name)
	}
	l, err := newLayout(t.header, opts)
	if err != nil {
		return t, err
	}
	p := &parquetFile{width: len(fields), rows: int(raw.NumRows())}
	for i, field := range fields {
		if !slices.Contains(l.at[:], i) && i != l.botName && i != l.where {
			continue
		}
		if !field.IsLeaf() {
			return t, fmt.Errorf("column %q is nested: give each value a column of its own", field.Field.Name)
		}
		column, err := reader.GetColumn(ctx, field.ColIndex)
		if err != nil {
			return t, damaged(err)
		}
		p.places, p.readers = append(p.places, i), append(p.readers, column)
	}
	t.format, t.next = "Parquet", p.next
	return t, nil
}

// parquetNames returns the names of a file's columns, reading only its index.
func parquetNames(r parquet.ReaderAtSeeker) (names []string, err error) {
	defer catchDamage(&err)
	raw, err := file.NewParquetReader(r)
	if err != nil {
		return nil, err
	}
	for i := range raw.MetaData().Schema.NumColumns() {
		names = append(names, raw.MetaData().Schema.Column(i).Name())
	}
	return names, nil
}

func (p *parquetFile) next(*[]byte) (_ block, err error) {
	defer catchDamage(&err)
	const blockRows = 8192
	first, n := p.row+1, min(blockRows, p.rows-p.row)
	if n <= 0 {
		return nil, io.EOF
	}
	p.row += n
	columns := make([][]arrow.Array, len(p.readers))
	for c, reader := range p.readers {
		chunks, err := reader.NextBatch(int64(n))
		if err != nil {
			return nil, damaged(err)
		}
		if chunks.Len() != n {
			return nil, damaged(errors.New("a column is short of rows"))
		}
		columns[c] = chunks.Chunks()
	}
	return func(use rowFunc) (err error) {
		defer catchDamage(&err)
		cells := make([][]byte, p.width)
		offsets := make([]int, len(columns)) // the row at which each column's first chunk starts
		for i := range n {
			for c, place := range p.places {
				for i-offsets[c] == columns[c][0].Len() {
					offsets[c], columns[c] = i, columns[c][1:]
				}
				cells[place] = appendValue(cells[place][:0], columns[c][0], i-offsets[c])
			}
			if err := use(first+i, cells); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// appendValue writes a value as the same table would have it in CSV.
func appendValue(cell []byte, column arrow.Array, i int) []byte {
	if column.IsNull(i) {
		return cell
	}
	switch column := column.(type) {
	case *array.Float32:
		return strconv.AppendFloat(cell, float64(column.Value(i)), 'f', -1, 32)
	case *array.Float64:
		return strconv.AppendFloat(cell, column.Value(i), 'f', -1, 64)
	case *array.Binary:
		return append(cell, column.Value(i)...)
	case *array.Timestamp:
		unit := column.DataType().(*arrow.TimestampType).Unit
		return column.Value(i).ToTime(unit).AppendFormat(cell, time.RFC3339Nano)
	}
	return append(cell, column.ValueStr(i)...)
}

// damaged does not wrap its cause, which may be an io.EOF that is not the file's end.
func damaged(cause error) error { return errors.New("damaged Parquet: " + cause.Error()) }

// catchDamage turns a panic into an error: the Parquet reader panics on some damage.
func catchDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}

// A boundedAllocator refuses the absurd sizes that a damaged file may claim.
type boundedAllocator struct{ memory.GoAllocator }

func (a *boundedAllocator) Allocate(size int) []byte {
	if size > MaxParquet {
		panic(fmt.Sprintf("it claims a buffer of %d bytes", size))
	}
	return a.GoAllocator.Allocate(size)
}

func (a *boundedAllocator) Reallocate(size int, b []byte) []byte {
	if size <= cap(b) {
		return b[:size]
	}
	grown := a.Allocate(size)
	copy(grown, b)
	return grown
}
