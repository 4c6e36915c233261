package main

import (
	"context"
	"flag"
	"fmt"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/gcpopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow/dataflowlib"
	df "google.golang.org/api/dataflow/v1b3"
)

// cancellingDataflow is Beam's Dataflow runner, except that Ctrl-C cancels the job.
// Beam's own wait ignores its context, and the job would run on and be paid for.
const cancellingDataflow = "mlreckon-dataflow"

func init() { beam.RegisterRunner(cancellingDataflow, runOnDataflow) }

func runOnDataflow(ctx context.Context, p *beam.Pipeline) (beam.PipelineResult, error) {
	// Under a name that is in use, Beam would return the existing job, which we must not cancel.
	if given := *jobopts.JobName; given != "" {
		*jobopts.JobName = fmt.Sprintf("%s-%d", given, time.Now().UnixMilli())
		defer func() { *jobopts.JobName = given }()
	}
	*jobopts.Async = true
	result, err := dataflow.Execute(ctx, p)
	if err != nil || result == nil { // nil after a dry run
		return result, err
	}
	lasting := context.WithoutCancel(ctx)
	job := dataflowJob{project: gcpopts.GetProjectFromFlagOrEnvironment(lasting), region: gcpopts.GetRegion(lasting), id: result.JobID()}
	job.service, err = dataflowlib.NewClient(lasting, beamFlag("dataflow_endpoint"))
	if err != nil {
		return result, job.stillRunning(err)
	}
	return result, job.wait(ctx)
}

func beamFlag(name string) string { return flag.Lookup(name).Value.String() }

type dataflowJob struct {
	service             *df.Service
	project, region, id string
}

// A stillRunningError says that a job could not be cancelled.
type stillRunningError struct{ error }

func (j dataflowJob) stillRunning(cause error) error {
	return stillRunningError{fmt.Errorf("the Dataflow job %s may still be running: %w", j.id, cause)}
}

func (j dataflowJob) wait(ctx context.Context) error {
	ended := make(chan error, 1)
	go func() { ended <- dataflowlib.WaitForCompletion(ctx, j.service, j.project, j.region, j.id) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	patient, stop := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
	defer stop()
	cancel := j.service.Projects.Locations.Jobs.Update(j.project, j.region, j.id, &df.Job{RequestedState: "JOB_STATE_CANCELLED"})
	if _, err := cancel.Context(patient).Do(); err != nil {
		return j.stillRunning(err)
	}
	return ctx.Err()
}
