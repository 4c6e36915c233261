package table

import (
	"errors"
	"fmt"
	"slices"
)

// A Line is an argument of [Errorf] that prints as "line 5", with its file if that is another part.
type Line int

// A lineError keeps its format and arguments, so that [Table.Explain] can add the file of each line.
type lineError struct {
	line   int
	format string
	args   []any
}

func (e *lineError) Error() string { return e.Unwrap().Error() }
func (e *lineError) Unwrap() error { return fmt.Errorf(e.format, e.args...) }

// Errorf returns a fault at one line of a file, or one row of a Parquet file.
func Errorf[L int | int32](line L, format string, args ...any) error {
	for i, arg := range args {
		if cell, ok := arg.([]byte); ok {
			args[i] = string(cell) // its memory will be used again
		}
	}
	return &lineError{int(line), format, args}
}

// At gives an error a line, unless it is nil or has one.
func At[L int | int32](line L, err error) error {
	if err == nil || errors.As(err, new(*lineError)) {
		return err
	}
	return Errorf(line, "%w", err)
}

// Append adds advice to the end of an error, and keeps its line.
func Append(err error, advice string) error {
	if e, ok := errors.AsType[*lineError](err); ok {
		return &lineError{e.line, e.format + "%s", append(slices.Clip(e.args), advice)}
	}
	return fmt.Errorf("%w%s", err, advice)
}

// Explain puts the file and line before an error or, if it has none, the table's name.
func (t *Table) Explain(name string, err error) error {
	e, ok := errors.AsType[*lineError](err)
	if !ok {
		return fmt.Errorf("%s: %w", name, err)
	}
	file, line := t.locate(e.line)
	args := slices.Clone(e.args)
	for i, arg := range args {
		if other, ok := arg.(Line); ok {
			otherFile, otherLine := t.locate(int(other))
			args[i] = fmt.Sprint("line ", otherLine)
			if otherFile != file {
				args[i] = fmt.Sprintf("line %d of %s", otherLine, otherFile)
			}
		}
	}
	if line > 0 {
		file = fmt.Sprintf("%s:%d", file, line)
	}
	return fmt.Errorf("%s: %w", file, fmt.Errorf(e.format, args...))
}

// InOneFile reports whether two lines are in the same part.
func (t *Table) InOneFile(a, b int32) bool {
	first, _ := t.locate(int(a))
	second, _ := t.locate(int(b))
	return first == second
}

func (t *Table) locate(line int) (file string, local int) {
	next, _ := slices.BinarySearch(t.starts, line+1)
	return t.files[next-1].Name, line - t.starts[next-1]
}
