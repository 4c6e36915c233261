package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"runtime"
	"slices"
	"strings"

	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"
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
		added.Hidden = true
		added.NoOptDefVal = pflag.PFlagFromGoFlag(f).NoOptDefVal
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
	if name == "dataflow" {
		return cancellingDataflow, chooseWorkerBinary(name)
	}
	return name, chooseWorkerBinary(name)
}

// workersAreElsewhere reports whether workers may run on another machine, or in a container.
func workersAreElsewhere(runner string) bool {
	isHere := func(address string) bool {
		host, _, _ := net.SplitHostPort(address)
		return host == "" || host == "localhost" || net.ParseIP(host).IsLoopback()
	}
	switch environment := strings.ToLower(*jobopts.EnvironmentType); {
	case runner == cancellingDataflow:
		return true
	case environment == "external":
		return !isHere(*jobopts.EnvironmentConfig)
	case environment == "process":
		return !isHere(*jobopts.Endpoint)
	default:
		return environment == "docker" || environment == "" && *jobopts.Endpoint != ""
	}
}

// chooseScratch returns the folder for --scratch, or "" for the temporary one.
func chooseScratch(runner, given string) (string, error) {
	switch {
	case given != "" || !workersAreElsewhere(runner):
		return given, nil
	case runner == cancellingDataflow && beamFlag("staging_location") != "":
		return beamFlag("staging_location"), nil
	}
	return "", errors.New("the workers cannot reach this machine's temporary folder: give --scratch, a bucket or a folder that they share")
}

// checkShared refuses a local path on Dataflow. Other runners' workers may have it mounted.
func checkShared(runner string, paths ...string) error {
	for _, path := range paths {
		if runner == cancellingDataflow && path != "" && !strings.Contains(path, "://") {
			return fmt.Errorf("%s is on this machine, which Dataflow's workers cannot reach: use a bucket", path)
		}
	}
	return nil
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
