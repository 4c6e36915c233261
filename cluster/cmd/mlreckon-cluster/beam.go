package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/flink"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/spark"
	"github.com/spf13/pflag"
)

// runnerNames starts with the default. Beam ends the process on any other name.
var runnerNames = []string{"prism", "flink", "spark", "dataflow", "portable", "universal"}

// addBeamFlags accepts Beam's options, which are too many to list in the help.
// They are set through package flag, since Beam asks it which ones were given.
func addBeamFlags(fs *pflag.FlagSet) {
	flag.VisitAll(func(f *flag.Flag) {
		fs.Func(f.Name, f.Usage, func(text string) error { return flag.Set(f.Name, text) })
		added := fs.Lookup(f.Name)
		added.Hidden, added.NoOptDefVal = true, pflag.PFlagFromGoFlag(f).NoOptDefVal
	})
}

// chooseRunner checks Beam's options, and returns the runner's name.
func chooseRunner() (string, error) {
	name := strings.TrimSuffix(strings.ToLower(cmp.Or(*runners.Runner, runnerNames[0])), "runner")
	switch {
	case !slices.Contains(runnerNames, name):
		return "", fmt.Errorf("--runner is %q: want one of %s", *runners.Runner, strings.Join(runnerNames, ", "))
	case *jobopts.Async:
		return "", errors.New("--async cannot work, since the launcher merges the results when the job ends")
	}
	if strings.EqualFold(*jobopts.EnvironmentType, "external") {
		// Such workers are running already, so there is no binary to send them.
		*jobopts.WorkerBinary = cmp.Or(*jobopts.WorkerBinary, os.DevNull)
	}
	return name, nil
}
