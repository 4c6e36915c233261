package export

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/whole"
	"github.com/mlreckon/mlreckon/trace"
)

// A Format is a kind of table file, named by its usual ending.
type Format string

// The formats.
const (
	Parquet Format = ".parquet"
	Arrow   Format = ".arrow" // the IPC file format, also called Feather
	CSV     Format = ".csv"
	ARFF    Format = ".arff"
)

// FormatOf returns the format that a file's ending asks for.
func FormatOf(path string) (Format, error) {
	switch f := Format(strings.ToLower(filepath.Ext(path))); f {
	case Parquet, Arrow, CSV, ARFF:
		return f, nil
	case ".feather", ".ipc":
		return Arrow, nil
	}
	return "", fmt.Errorf("%s: a feature table's name ends in %s, %s, %s or %s", path, Parquet, Arrow, CSV, ARFF)
}

// An encoder writes records in one format.
type encoder interface {
	Write(arrow.Record) error
	Close() error
}

// A Writer writes the feature rows of any number of traces as one table.
type Writer struct {
	settings Settings
	columns  []column
	builder  *array.RecordBuilder
	encoder  encoder
	sink     *sink
	rows     int
}

// NewWriter starts a table on w. The table is whole once [Writer.Close]
// succeeds; w itself is never closed.
func NewWriter(w io.Writer, format Format, s Settings) (*Writer, error) {
	if !(s.ViewRadius > 0) {
		return nil, fmt.Errorf("a feature table needs a positive view radius, not %g", s.ViewRadius)
	}
	columns, err := s.columns()
	if err != nil {
		return nil, err
	}
	if format == ARFF {
		// Weka's learners refuse free text, and take all but the last column as
		// inputs, so another label would give the answer away.
		last := columns[len(columns)-1].Name
		columns = slices.DeleteFunc(columns, func(c column) bool { return c.isFreeText() || c.label && c.Name != last })
	}
	schema, err := s.schema(columns)
	if err != nil {
		return nil, err
	}
	t := &Writer{
		settings: s, columns: columns,
		builder: array.NewRecordBuilder(memory.DefaultAllocator, schema), sink: &sink{w: bufio.NewWriterSize(w, 64<<10)},
	}
	switch format {
	case Parquet:
		t.encoder, err = pqarrow.NewFileWriter(schema, t.sink, parquetProperties(columns), pqarrow.DefaultWriterProps())
	case Arrow:
		t.encoder, err = ipc.NewFileWriter(t.sink, ipc.WithSchema(schema))
	case CSV:
		t.encoder = newCSV(t.sink, columns)
	case ARFF:
		t.encoder = newARFF(t.sink, columns, schema.Metadata(), s.Synthetic)
	default:
		err = fmt.Errorf("unknown table format %q", format)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// parquetProperties keeps dictionaries for text: floats seldom repeat, and hashing them is slow.
func parquetProperties(columns []column) *parquet.WriterProperties {
	options := []parquet.WriterProperty{parquet.WithCompression(compress.Codecs.Snappy), parquet.WithDictionaryDefault(false)}
	for _, c := range columns {
		options = append(options, parquet.WithDictionaryFor(c.Name, c.Type.ID() == arrow.STRING))
	}
	return parquet.NewWriterProperties(options...)
}

// Add writes the rows of tr, holding only some thousands at a time.
func (t *Writer) Add(ctx context.Context, tr *trace.Trace) error {
	var rows []int
	return features.Batches(ctx, tr, t.settings.TableOptions, func(batch *features.Table) error {
		rows = rows[:0]
		for i, hit := range batch.Hit {
			if t.settings.Phase != 2 || !hit {
				rows = append(rows, i)
			}
		}
		if len(rows) == 0 {
			return nil
		}
		t.builder.Reserve(len(rows))
		for c, column := range t.columns {
			column.fill(t.builder.Field(c), part{batch, tr, rows})
		}
		record := t.builder.NewRecord()
		defer record.Release()
		t.rows += len(rows)
		err := t.encoder.Write(record)
		return cmp.Or(t.sink.err, err)
	})
}

// Rows returns the number of rows added so far.
func (t *Writer) Rows() int { return t.rows }

// Close ends the table.
func (t *Writer) Close() error {
	err := t.encoder.Close()
	return cmp.Or(t.sink.w.Flush(), err)
}

// WriteFile writes the table that fill makes to path, in the format of its
// ending. If anything fails, path is left as it was.
func WriteFile(path string, s Settings, fill func(*Writer) error) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	return whole.Write(path, func(w io.Writer) error {
		t, err := NewWriter(w, format, s)
		if err != nil {
			return err
		}
		if err := fill(t); err != nil {
			return err
		}
		return t.Close()
	})
}

// A sink stores its first error and does not return it, since the Parquet writer panics on
// some and drops others. The IPC writer seeks in it, but only to learn its place.
type sink struct {
	w       *bufio.Writer
	written int64
	err     error
}

func (s *sink) Write(p []byte) (int, error) {
	_, s.err = s.w.Write(p) // a bufio.Writer repeats its first error
	s.written += int64(len(p))
	return len(p), nil
}

func (s *sink) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return s.written, nil
}
