package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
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
	return name, chooseWorkerBinary(name)
}

// chooseWorkerBinary saves Beam from compiling one, which needs the source.
func chooseWorkerBinary(runner string) (err error) {
	switch {
	case *jobopts.WorkerBinary != "":
	case strings.EqualFold(*jobopts.EnvironmentType, "external"):
		*jobopts.WorkerBinary = os.DevNull // such workers are running already
	case jobopts.IsLoopback(), runner != "dataflow" && *jobopts.Endpoint == "" && *jobopts.EnvironmentType == "":
		// The launcher is the worker.
	case runtime.GOOS == "linux":
		*jobopts.WorkerBinary, err = os.Executable()
	default:
		err = errors.New("workers run Linux: give --worker_binary, this command built with GOOS=linux and CGO_ENABLED=0")
	}
	return err
}
