package schema

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/ingest/internal/table"
)

const maxCoordinate = 1e12

var errTooFar = errors.New("is past the limit of 1e12")

// Bounded parses a number that must be within the limit of a coordinate.
func (f *Facts) Bounded(cell []byte, line int) (float64, error) {
	v, err := f.Parse(cell, line)
	if math.Abs(v) > maxCoordinate {
		return 0, errTooFar
	}
	return v, err
}

func isNaN(cell []byte) bool { return len(cell) == 3 && bytes.EqualFold(cell, []byte("nan")) }

func parseTruth(cell []byte) (bool, error) {
	switch string(bytes.ToLower(cell)) {
	case "1", "1.0", "true", "t", "yes", "y":
		return true, nil
	case "0", "0.0", "false", "f", "no", "n", "", "na", "null":
		return false, nil
	}
	return false, errors.New("is neither true nor false")
}

// dateLayouts leave out 1/2/2024, whose day and month could be either way round.
// A date with no zone is taken as UTC. Parsing accepts a fraction of a second.
var dateLayouts = []string{
	time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07",
	"2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 UTC", "2006/01/02 15:04:05", "2006.01.02-15.04.05",
}

var errNotTime = errors.New("is neither a number nor a date or time such as 2024-12-31 23:59:59.5 or 23:59:59.5")

// time returns a number as it stands, a date in seconds since 1970, or a time of day in seconds since midnight.
func (f *Facts) time(cell []byte, line int) (float64, error) {
	if len(cell) > 2 && (cell[1] == ':' || cell[2] == ':') {
		return f.timeOfDay(cell, line)
	}
	if len(cell) < len(time.DateTime) || !bytes.ContainsAny(cell[4:5], "-/") && cell[10] != '-' {
		if t, err := f.Parse(cell, line); err == nil || !errors.Is(err, table.ErrNotNumber) {
			f.Number = cmp.Or(f.Number, line)
			if f.Fraction == 0 && (bytes.IndexByte(cell, '.') >= 0 || bytes.IndexByte(cell, ',') >= 0) {
				f.Fraction = line
			}
			return t, err
		}
	}
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, string(cell)); err == nil {
			f.Date = cmp.Or(f.Date, line)
			return float64(t.UnixMicro()) / 1e6, nil
		}
	}
	return 0, errNotTime
}

// timeOfDay refuses 59:59.5, which is what a spreadsheet leaves of a date after rounding it.
func (f *Facts) timeOfDay(cell []byte, line int) (float64, error) {
	for _, layout := range [...]string{time.TimeOnly, "3:04:05 PM"} {
		if t, err := time.Parse(layout, string(cell)); err == nil {
			f.Date = cmp.Or(f.Date, line)
			f.Hours |= 1 << t.Hour()
			return float64(t.Sub(t.Truncate(24*time.Hour))) / float64(time.Second), nil
		}
	}
	return 0, errNotTime
}

// startsLikeANumber is a quick test. The range holds the minus sign, the point and the digits.
func startsLikeANumber(cell []byte) bool { return len(cell) > 0 && cell[0] >= '-' && cell[0] <= '9' }

func isBlank(cell []byte) bool {
	return !startsLikeANumber(cell) && (table.IsMissing(cell) || isNaN(cell))
}
