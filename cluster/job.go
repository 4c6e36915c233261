package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/trace"
)

// A task is the work on one trace. It and its result travel as JSON. It may be
// done more than once, so the names of what it writes come from its input.
type task[Result any] interface {
	do(ctx context.Context, stage folder, at place, tr *trace.Trace) (Result, error)
}

// A place says which world of which file a trace is.
type place struct{ File, World, Worlds int }

// A job is what workers read from the staging folder. Models and long lists of
// files would not fit in the pipeline's own description.
type job[Task any] struct {
	Task    Task
	Files   []file
	Layout  ingest.Options
	SkipBad bool
	// These are no part of Layout's JSON.
	Extra               []ingest.Extra
	KeepVel, NeedFacing bool
}

// A fileResult is what a worker leaves in the staging folder for each file.
type fileResult[Result any] struct {
	Results []Result // by world
	Skipped string   // why, if it was
	Process string
}

const (
	jobName     = "job.json"
	failureName = "failure.json"
)

func fileResultName(number int) string { return fmt.Sprintf("receipt-%d.json", number) }

func thisProcess() string {
	host, _ := os.Hostname() // without it, workers may be undercounted
	return fmt.Sprint(host, ":", os.Getpid())
}

// An Outcome says which traces a pipeline read.
type Outcome struct {
	Files   int      `json:"files"`
	Skipped []string `json:"skipped,omitempty"` // each names a file and its fault
	// Workers counts the processes that did the work, apart from the launcher.
	Workers int `json:"-"`
}

// run does a task on every file, and hands the results to merge in file order.
func run[Task task[Result], Result any](
	ctx context.Context, opts Options, stage folder, files []file, t Task, merge func(Result),
) (Outcome, error) {
	if err := save(ctx, stage, jobName, job[Task]{t, files, opts.Layout, opts.SkipBad, opts.Layout.Extra, opts.Layout.KeepVel, opts.Layout.NeedFacing}); err != nil {
		return Outcome{}, err
	}
	p, s := beam.NewPipelineWithRoot()
	numbers := beam.ParDo(s, count, beam.Create(s, len(files)))
	// Without the reshuffle, a runner fuses the steps and one worker does it all.
	beam.ParDo0(s, &workFn[Task, Result]{Stage: stage.path}, beam.Reshuffle(s, numbers))
	if _, err := beam.Run(ctx, opts.Runner, p); err != nil {
		return Outcome{}, explain(ctx, stage, err)
	}
	return collect(ctx, stage, files, merge)
}

// explain returns a worker's own error if it saved one, since the runner's is long and indirect.
func explain(ctx context.Context, stage folder, err error) error {
	if ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	if cause, missing := load[string](ctx, stage, failureName); missing == nil {
		return errors.New(cause)
	}
	return err
}

// collect holds only a few file results at a time.
func collect[Result any](ctx context.Context, stage folder, files []file, merge func(Result)) (Outcome, error) {
	var (
		outcome Outcome
		workers = map[string]bool{}
		numbers = make([]int, len(files))
	)
	for i := range numbers {
		numbers[i] = i
	}
	err := parallel.Map(ctx, numbers, func(ctx context.Context, number int) (fileResult[Result], error) {
		r, err := load[fileResult[Result]](ctx, stage, fileResultName(number))
		if err != nil {
			err = fmt.Errorf("the job ended with no result for %s: %w", files[number].Name, err)
		}
		return r, err
	}, func(r fileResult[Result]) error {
		workers[r.Process] = true
		if r.Skipped != "" {
			outcome.Skipped = append(outcome.Skipped, r.Skipped)
			return nil
		}
		for _, result := range r.Results {
			merge(result)
		}
		outcome.Files++
		return nil
	})
	if err == nil && outcome.Files == 0 {
		err = fmt.Errorf("every trace is bad; the first is %s", outcome.Skipped[0])
	}
	delete(workers, thisProcess())
	outcome.Workers = len(workers)
	return outcome, err
}

func init() {
	register.Function2x0(count)
	register.Emitter1[int]()
	registerTask[tableTask]()
	registerTask[piecesTask]()
	registerTask[excerptTask]()
	registerTask[sweepTask]()
}

func registerTask[Task task[Result], Result any]() {
	register.DoFn2x1[context.Context, int, error](&workFn[Task, Result]{})
}

func count(n int, emit func(int)) {
	for i := range n {
		emit(i)
	}
}

// A workFn is the DoFn of every pipeline. Its elements are the numbers of files.
type workFn[Task task[Result], Result any] struct {
	Stage string

	stage folder
	job   job[Task]
}

func (fn *workFn[Task, Result]) Setup(ctx context.Context) (err error) {
	// The file system outlives this call.
	fn.stage, err = openFolder(context.WithoutCancel(ctx), fn.Stage)
	if err != nil {
		return err
	}
	fn.job, err = load[job[Task]](ctx, fn.stage, jobName)
	if err != nil {
		return fmt.Errorf("a worker cannot read its job, so give an --out or --scratch that workers share: %w", err)
	}
	fn.job.Layout.Extra = fn.job.Extra
	fn.job.Layout.KeepVel = fn.job.KeepVel
	fn.job.Layout.NeedFacing = fn.job.NeedFacing
	return nil
}

func (fn *workFn[Task, Result]) ProcessElement(ctx context.Context, number int) error {
	r := fileResult[Result]{Process: thisProcess()}
	switch worlds, err := fn.job.Files[number].read(ctx, fn.job.Layout); {
	case isBad(err) && fn.job.SkipBad:
		r.Skipped = err.Error()
	case isBad(err):
		return errors.Join(err, save(ctx, fn.stage, failureName, err.Error()))
	case err != nil:
		return err
	default:
		for i, tr := range worlds {
			result, err := fn.job.Task.do(ctx, fn.stage, place{number, i, len(worlds)}, tr)
			if err != nil {
				return err
			}
			r.Results = append(r.Results, result)
		}
	}
	return save(ctx, fn.stage, fileResultName(number), r)
}

func (fn *workFn[Task, Result]) Teardown() {
	if fn.stage.store.beam != nil {
		fn.stage.close()
	}
}
