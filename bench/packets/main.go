// Command packets counts the whole packets that each coder of snapshots sends over a
// link with latency and loss, and prints one Markdown table.
//
//	go run ./packets [-models FOLDER] [-fields LIST] GAME [-fields LIST GAME]...
//	go run ./packets -shooter [-models FOLDER] QUAKE3
//
// A GAME is a folder of traces. Its train folder fits entropy and tunes the hand-written
// coder, and its test folder is measured. If it lacks those, its last quarter is measured.
// With no GAME, the synthetic demo city stands in.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "packets:", err)
		os.Exit(1)
	}
}

type options struct {
	games   []game
	models  string
	shooter bool
	length  time.Duration // of the shooter's match
	avatars []int         // nil for the scenario's own
}

// A game is a folder of traces, and what its snapshots carry.
type game struct {
	path   string // empty for the demo city
	fields []predictor.Field
}

func parse(args []string, stderr io.Writer) (options, error) {
	var opts options
	var fields []predictor.Field
	flags := flag.NewFlagSet("packets", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&opts.models, "models", "", "a `folder` that keeps each game's model, as NAME/entropy.mlreckon, for the next run")
	flags.BoolVar(&opts.shooter, "shooter", false, "measure the partly synthetic shooter, whose players move as in the GAME")
	flags.DurationVar(&opts.length, "length", 10*time.Minute, "the length of the shooter's match")
	flags.Func("fields", "the `list` of what snapshots carry, for the games after it (default position and facing)", func(list string) (err error) {
		fields, err = predictor.ParseFields(list)
		return err
	})
	flags.Func("avatars", "a `list` of how many play at once (default 10,64, and 10,100 in the shooter)", func(list string) (err error) {
		opts.avatars, err = parseCounts(list)
		return err
	})
	for {
		if err := flags.Parse(args); err != nil {
			return opts, err
		}
		if flags.NArg() == 0 {
			break
		}
		opts.games = append(opts.games, game{flags.Arg(0), fields})
		args = flags.Args()[1:]
	}
	switch {
	case opts.shooter && fields != nil:
		return opts, errors.New("the shooter has its own fields, and takes no -fields")
	case opts.length < time.Second || opts.length > time.Hour:
		return opts, fmt.Errorf("-length must be from 1s to 1h, not %v", opts.length)
	case len(opts.games) == 0:
		opts.games = []game{{fields: fields}}
	case !slices.Equal(fields, opts.games[len(opts.games)-1].fields):
		return opts, errors.New("give -fields before the game that it is for")
	}
	return opts, nil
}

func parseCounts(list string) ([]int, error) {
	const most = 1000
	var counts []int
	for text := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 || n > most {
			return nil, fmt.Errorf("%q is not a whole number from 1 to %d", text, most)
		}
		counts = append(counts, n)
	}
	return counts, nil
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	opts, err := parse(args, stderr)
	if err != nil {
		return err
	}
	var t table
	for _, g := range opts.games {
		if err := measureGame(ctx, g, &opts, &t, stderr); err != nil {
			return err
		}
	}
	return t.print(stdout)
}

func measureGame(ctx context.Context, g game, opts *options, t *table, progress io.Writer) error {
	s, err := newScenario(ctx, g, opts)
	if err != nil {
		return err
	}
	model, err := s.model(ctx, opts.models, progress)
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	t.link = s.link
	t.notes = append(t.notes, fmt.Sprintf("Fields of %s: `%s`.", s.name, sim.Describe(model.Training.Classes)))
	for _, avatars := range s.avatars {
		fmt.Fprintf(progress, "%s: measuring %d avatars\n", s.name, avatars)
		r, err := s.measure(ctx, model, avatars)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		t.rows = append(t.rows, r)
	}
	return nil
}
