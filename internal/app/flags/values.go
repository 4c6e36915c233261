// Package flags defines the flags that mlreckon and mlreckon-cluster share.
package flags

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// value is a flag that hands its text to a function.
type value struct {
	kind, shown string
	set         func(string) error
}

func (v *value) Type() string          { return v.kind }
func (v *value) String() string        { return v.shown }
func (v *value) Set(text string) error { return v.set(strings.TrimSpace(text)) }

// A Parser reads one kind of flag value.
type Parser[T any] struct {
	kind  string
	parse func(string) (T, error)
}

// One defines a flag that stores its value in dst.
func One[T any](fs *pflag.FlagSet, dst *T, p Parser[T], name, usage string) {
	fs.Var(&value{kind: p.kind, set: func(text string) (err error) {
		*dst, err = p.parse(text)
		return err
	}}, name, usage)
}

// List defines a flag whose values are split at commas. It may be repeated.
func List[T any](fs *pflag.FlagSet, dst *[]T, p Parser[T], name, usage string) {
	fs.Var(&value{kind: "list", set: func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			v, err := p.parse(strings.TrimSpace(item))
			if err != nil {
				return err
			}
			*dst = append(*dst, v)
		}
		return nil
	}}, name, usage)
}

// The kinds of value.
var (
	// Name is a predictor's name in any letter case.
	Name = Parser[string]{"name", func(text string) (string, error) { return strings.ToLower(text), nil }}
	// Features names a choice of the two-phase models' columns.
	Features = Parser[features.Inputs]{"name", func(text string) (features.Inputs, error) {
		inputs := features.Inputs(strings.ToLower(text))
		return inputs, inputs.Validate()
	}}
	// Positive is a number above zero.
	Positive = Parser[float64]{"number", positive}
	// Count is a whole number above zero.
	Count = Parser[int]{"number", count}
	// Period is a duration above zero, with its unit.
	Period = Parser[time.Duration]{"duration", period}
	// Delay is a duration that may be zero. A bare whole number is milliseconds.
	Delay = Parser[time.Duration]{"duration", delay}
	// Hour is the window of the hour with that number.
	Hour = Parser[trace.Window]{"number", hour}

	fields  = Parser[[]predictor.Field]{"list", predictor.ParseFields}
	share   = Parser[float64]{"share", parseShare}
	degrees = Parser[float64]{"degrees", func(text string) (float64, error) {
		v, err := strconv.ParseFloat(text, 64)
		if err != nil || !(v >= 0.1 && v <= 180) {
			return 0, errors.New("want degrees from 0.1 to 180")
		}
		return v / 180 * math.Pi, nil
	}}
)

func positive(text string) (float64, error) {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || !(v > 0) || math.IsInf(v, 0) {
		return 0, errors.New("want a number above zero")
	}
	return v, nil
}

func count(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("want a whole number above zero")
	}
	return n, nil
}

func period(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("want a time above zero with its unit, such as 900ms or 5s")
	}
	return d, nil
}

func delay(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "ms"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, errors.New("want a time that is not negative, such as 0, 100ms or 0.3s")
	}
	return d, nil
}

func hour(text string) (trace.Window, error) {
	const hours = 1_000_000
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n >= hours {
		return trace.Window{}, fmt.Errorf("want a whole number from 0 to %d", hours-1)
	}
	return trace.Hour(n), nil
}

func parseShare(text string) (float64, error) {
	digits, percent := strings.CutSuffix(text, "%")
	v, err := strconv.ParseFloat(digits, 64)
	if percent {
		v /= 100
	}
	if err != nil || !(v >= 0 && v <= 1) {
		return 0, errors.New("want a share from 0 to 1, or a percentage such as 20%")
	}
	return v, nil
}
