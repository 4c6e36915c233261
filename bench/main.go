// Command bench measures mlreckon beside its peers in one run, on the same data
// and cores. It is a module of its own so that programs that embed mlreckon
// inherit none of the peers.
//
//	go run . [-traces PATH] [-step 1s] [COMPARISON...]
//
// A peer's time covers its own work, and not its start-up or its reading of the
// data. The environment variables PYTHON, WEKA_JAR and COLYSEUS_DIR say where peers are.
//
// To add a comparison, call [register] from the init function of a new file.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/report"
)

// comparison measures one piece of work.
type comparison struct {
	about string
	// run returns a [missingPeerError] if the peer is not installed.
	run func(context.Context, *setup) ([]result, error)
}

var comparisons = map[string]comparison{}

func register(name, about string, run func(context.Context, *setup) ([]result, error)) {
	comparisons[name] = comparison{about, run}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	all := slices.Sorted(maps.Keys(comparisons))
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	path := flags.String("traces", "", "a trace or a folder of traces (default: the synthetic demo city)")
	step := flags.Duration("step", time.Second, "the step of the feature tables")
	epochs := flags.Int("weka-epochs", 50, "epochs of Weka's MLP, whose own default of 500 takes minutes")
	flags.Usage = func() {
		fmt.Fprint(stderr, "Usage: go run . [flags] [COMPARISON...]\n\nComparisons (default: all):\n")
		for _, name := range all {
			fmt.Fprintf(stderr, "  %-10s %s\n", name, comparisons[name].about)
		}
		fmt.Fprint(stderr, "\nFlags:\n")
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *step <= 0 || *epochs <= 0 {
		return errors.New("-step and -weka-epochs must be positive")
	}
	names := all
	if flags.NArg() > 0 {
		names = flags.Args()
	}
	for _, name := range names {
		if !slices.Contains(all, name) {
			return fmt.Errorf("there is no comparison %q: choose from %v, after any flags", name, all)
		}
	}

	s, err := newSetup(ctx, *path, step.Seconds())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.dir)) }()
	s.wekaEpochs = *epochs
	table := report.Table{
		Title:  fmt.Sprintf("mlreckon beside its peers, on %s, with %d cores", s.label, runtime.GOMAXPROCS(0)),
		Header: resultHeader,
	}
	var failures []error
	for _, name := range names {
		fmt.Fprintf(stderr, "%s: %s\n", name, comparisons[name].about)
		results, err := comparisons[name].run(ctx, s)
		addResults(&table, results)
		if missing, ok := errors.AsType[missingPeerError](err); ok {
			table.Notes = append(table.Notes, fmt.Sprintf("Skipped %s: %v.", name, missing))
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(append(failures, report.Print(stdout, table))...)
}
