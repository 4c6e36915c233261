// Command sender times the sender with dr, path, delta and entropy, from Go and from C, on
// traces tiled to as many as 100,000 avatars. Run it from the bench folder:
//
//	go run ./sender [-traces PATH] [-models DIR] [-run REGEXP] [-repeat N]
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
	repeat  = flag.Int("repeat", 1, "run each case this many times, and keep each tick's best time")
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
	stage, label, err := newStage(ctx)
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
		defer func() { pprof.StopCPUProfile(); err = errors.Join(err, f.Close()) }()
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
	}
	done, err := measure(ctx, stage, dir, rows)
	title := fmt.Sprintf("The sender on %s, at a tick of %v", label, stage.Path.Config().Tick)
	return errors.Join(err, report.Print(os.Stdout, table(title, rows[:done])))
}

func newStage(ctx context.Context) (stage *tiled.Stage, label string, err error) {
	sources, label := []trace.Source{data.CitySource(data.CitySeed)}, "the demo city (synthetic)"
	if *traces != "" {
		label = *traces
		if sources, err = ingest.Sources(ctx, []string{*traces}, ingest.Options{}); err != nil {
			return nil, "", err
		}
	}
	var path, entropy *predictor.Model
	if folder := app.Folder(*models); folder == "" {
		fmt.Fprintln(os.Stderr, "training path and entropy")
	} else if path, err = predictor.Load(folder.Path("path")); err != nil {
		return nil, "", err
	} else if entropy, err = predictor.Load(folder.Path("entropy")); err != nil {
		return nil, "", err
	}
	stage, err = tiled.NewStage(ctx, sources, path, entropy)
	return stage, label, err
}

// measure fills in the rows' timings, and returns how many it did.
func measure(ctx context.Context, stage *tiled.Stage, dir string, rows []row) (done int, err error) {
	var driver *tiled.Driver
	for i := range rows {
		r, timeCase := &rows[i], stage.Run
		fmt.Fprintln(os.Stderr, r.name())
		if r.fromC && driver == nil {
			if driver, err = stage.BuildDriver(ctx, dir); err != nil {
				return i, err
			}
		}
		if r.fromC {
			timeCase = driver.Run
		}
		r.Timing, err = timeCase(ctx, r.Case)
		for run := 1; run < *repeat && err == nil; run++ {
			var again tiled.Timing
			if again, err = timeCase(ctx, r.Case); err == nil {
				r.KeepBest(again)
			}
		}
		if err != nil {
			return i, fmt.Errorf("%s: %w", r.name(), err)
		}
	}
	return len(rows), nil
}
