package app

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/replication/recording"
	"github.com/mlreckon/mlreckon/predictor"
)

// declare fills in what cfg leaves open from the input's recordings, if it has any.
// A file that cannot be read is left for the reading to report.
func (in Input) declare(cfg *predictor.Config, fields []predictor.Field, given func(flag string) bool) error {
	inputs, _ := ingest.Inputs(in.Paths, in.Layout)
	var first string
	var agreed recording.Declaration
	for _, input := range inputs {
		declared, ok, err := declaredIn(input.Files[0])
		switch {
		case err != nil:
			return fmt.Errorf("%s:1: %w", input.Name, err)
		case !ok:
		case first == "":
			first = input.Name
			agreed = declared
		case len(fields) == 0 && !reflect.DeepEqual(declared, agreed):
			return fmt.Errorf("%s and %s were recorded with different fields, rate or planar setting: name only those that agree, or give --fields", first, input.Name)
		}
	}
	if len(fields) == 0 {
		cfg.Classes = agreed.Classes
	}
	if given == nil || !given("planar") {
		cfg.Planar = cfg.Planar || agreed.Planar
	}
	if given == nil || !given("rate") {
		cfg.Rate = cmp.Or(cfg.Rate, agreed.Rate)
	}
	return nil
}

func declaredIn(path string) (recording.Declaration, bool, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
		return recording.Declaration{}, false, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return recording.Declaration{}, false, nil
	}
	defer f.Close() //nolint:errcheck // only read
	if unzipped, err := gzip.NewReader(f); err == nil {
		return recording.Declared(unzipped)
	}
	return recording.Declared(io.NewSectionReader(f, 0, math.MaxInt64))
}
