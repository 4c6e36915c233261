package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"
)

const maxParquet = 1 << 30 // bytes: the index is at the end of the file, so it is held whole

func (t *Table) openParquet(r io.Reader) (err error) {
	defer catchDamage(&err)
	whole, err := io.ReadAll(io.LimitReader(r, maxParquet+1))
	if err != nil {
		return err
	}
	if len(whole) > maxParquet {
		return fmt.Errorf("larger than the limit of %d GiB for Parquet: split the file", maxParquet>>30)
	}
	var mem boundedAllocator
	raw, err := file.NewParquetReader(bytes.NewReader(whole), file.WithReadProps(parquet.NewReaderProperties(&mem)))
	if err != nil {
		return damaged(err)
	}
	reader, err := pqarrow.NewFileReader(raw, pqarrow.ArrowReadProperties{}, &mem)
	if err != nil {
		return damaged(err)
	}
	for _, field := range reader.Manifest.Fields {
		t.Header = append(t.Header, field.Field.Name)
	}
	t.Format, t.file.size = "Parquet", raw.NumRows()
	t.Blocks = func(used []bool) iter.Seq[Block] {
		return func(yield func(Block) bool) {
			if err := t.readParquet(reader, used, yield); err != nil {
				yield(failed(err))
			}
		}
	}
	return nil
}

func (t *Table) readParquet(reader *pqarrow.FileReader, used []bool, yield func(Block) bool) (err error) {
	defer catchDamage(&err)
	readers := map[int]*pqarrow.ColumnReader{}
	for i, field := range reader.Manifest.Fields {
		if !used[i] {
			continue
		}
		if !field.IsLeaf() {
			return fmt.Errorf("column %q is nested: give each value a column of its own", field.Field.Name)
		}
		if readers[i], err = reader.GetColumn(context.Background(), field.ColIndex); err != nil {
			return damaged(err)
		}
	}
	const blockRows = 8192
	for row := int64(0); row < t.file.size; row += blockRows {
		n := min(blockRows, t.file.size-row)
		columns := make([]arrow.Array, len(used))
		for i, reader := range readers {
			chunks, err := reader.NextBatch(n)
			if err == nil {
				columns[i], err = array.Concatenate(chunks.Chunks(), memory.DefaultAllocator)
			}
			if err != nil {
				return damaged(err)
			}
		}
		if t.file.read = row + n; !yield(parquetBlock(columns, int(row)+1, int(n))) {
			break
		}
	}
	return nil
}

func parquetBlock(columns []arrow.Array, first, rows int) Block {
	return func(use RowFunc) (err error) {
		defer catchDamage(&err)
		cells := make([][]byte, len(columns))
		for i := 0; i < rows && err == nil; i++ {
			for c, column := range columns {
				cells[c] = appendValue(cells[c][:0], column, i)
			}
			err = use(first+i, cells)
		}
		return err
	}
}

// appendValue writes a value as the same table would have it in CSV.
func appendValue(cell []byte, column arrow.Array, i int) []byte {
	if column == nil || column.IsNull(i) {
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
	if size > maxParquet {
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
