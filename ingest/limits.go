package ingest

import (
	"errors"
	"fmt"
)

// The limits of one file. Reading stops as soon as it can tell that one is passed.
const (
	MaxLine       = 1 << 20 // bytes
	MaxParquet    = 1 << 30 // bytes of a Parquet file, which is held whole
	MaxID         = 256     // bytes
	MaxColumns    = 10_000
	MaxAvatars    = 250_000
	MaxSamples    = 50_000_000
	MaxDays       = 100  // from the first sample to the last
	MaxCoordinate = 1e12 // either side of zero
	MaxTickRate   = 1e9
	MinTick       = 1e-4 // seconds: the usual step between an avatar's samples
	MaxNPCs       = 100_000
)

// A lineError is a fault at one line of a file, or one row of a Parquet file.
type lineError struct {
	line  int
	cause error
}

func (e lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.cause) }
func (e lineError) Unwrap() error { return e.cause }

func errorAt(line int, format string, args ...any) error {
	return lineError{line, fmt.Errorf(format, args...)}
}

// inFile puts a file's name before an error, as name:line: where it has a line.
func inFile(name string, err error) error {
	if at, ok := errors.AsType[lineError](err); ok {
		return fmt.Errorf("%s:%d: %w", name, at.line, at.cause)
	}
	return fmt.Errorf("%s: %w", name, err)
}
