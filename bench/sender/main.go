// Command sender times the sender with each kind of replication, from Go and from C, on
// traces tiled to as many as 100,000 avatars. Run it from the bench folder:
//
//	go run ./sender [-traces PATH] [-models DIR] [-run REGEXP]
//
// To profile one case, and see only its timed work:
//
//	go run ./sender -run near/10000/path/go -cpuprofile cpu.prof
//	go tool pprof -top -tagfocus sender=timed -relative_percentages cpu.prof
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime/pprof"
	"slices"

	"github.com/mlreckon/mlreckon/bench/tiled"
	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/trace"
)

var (
	traces  = flag.String("traces", "", "a trace or a folder of traces (default: the synthetic demo city)")
	models  = flag.String("models", "", "a `folder` with path and entropy models for those traces (default: train them)")
	pattern = flag.String("run", "", "run only the cases that match this `regexp`, such as one/10000/path/go")
	profile = flag.String("cpuprofile", "", "write a CPU profile of the Go cases to this `file`")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "sender:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	chosen, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	rows := rowsMatching(chosen)
	if len(rows) == 0 || flag.NArg() > 0 {
		return errors.New("choose cases with -run, by names such as one/10000/path/go or crowd/2000/dr/c")
	}
	world, label, err := newWorld(ctx)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "mlreckon-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if *profile != "" {
		f, createErr := os.Create(*profile)
		if createErr != nil {
			return createErr
		}
		defer func() {
			pprof.StopCPUProfile()
			err = errors.Join(err, f.Close())
		}()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
	}
	done, err := measure(ctx, world, dir, rows)
	title := fmt.Sprintf("The sender on %s, at a tick of %v", label, world.Path.Config().Tick)
	return errors.Join(err, report.Print(os.Stdout, table(title, rows[:done])))
}

// newWorld also returns the name of the traces.
func newWorld(ctx context.Context) (world *tiled.World, label string, err error) {
	sources := []trace.Source{data.CitySource(data.CitySeed)}
	label = "the demo city (synthetic)"
	if *traces != "" {
		label = *traces
		sources, err = ingest.Sources(ctx, []string{*traces}, ingest.Options{})
		if err != nil {
			return nil, "", err
		}
	}
	path, entropy, err := loadModels()
	if err != nil {
		return nil, "", err
	}
	world, err = tiled.NewWorld(ctx, sources, path, entropy)
	return world, label, err
}

// loadModels returns nil for models that are to be trained.
func loadModels() (path, entropy *predictor.Model, err error) {
	folder := app.Folder(*models)
	if folder == "" {
		fmt.Fprintln(os.Stderr, "training path and entropy")
		return nil, nil, nil
	}
	path, pathErr := predictor.Load(folder.Path("path"))
	entropy, entropyErr := predictor.Load(folder.Path("entropy"))
	return path, entropy, errors.Join(pathErr, entropyErr)
}

// measure fills in the rows' timings, and returns how many it did.
func measure(ctx context.Context, world *tiled.World, dir string, rows []row) (done int, err error) {
	var driver *tiled.Driver
	if slices.ContainsFunc(rows, func(r row) bool { return r.language == "c" }) {
		driver, err = world.BuildDriver(ctx, dir)
		if err != nil {
			return 0, err
		}
	}
	for i := range rows {
		r := &rows[i]
		fmt.Fprintln(os.Stderr, r.name())
		if r.language == "c" {
			r.Timing, err = driver.Run(ctx, r.Case)
		} else {
			r.Timing, err = world.Run(ctx, r.Case)
		}
		if err != nil {
			return i, fmt.Errorf("%s: %w", r.name(), err)
		}
	}
	return len(rows), nil
}
