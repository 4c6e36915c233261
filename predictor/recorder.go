package predictor

import (
	"io"

	"github.com/mlreckon/mlreckon/internal/replication/recording"
)

// A Recorder writes what a sender observes. Its methods may run at any time.
type Recorder struct{ recorder *recording.Recorder }

// Record writes every observation from the next tick on to w, with the declared
// fields, as a CSV trace that "mlreckon train" reads with no flag. It takes the
// place of any earlier recorder, which must still be closed.
//
// A goroutine writes each tick as soon as it can, so a tick never waits for w,
// and a crash loses only what w had not yet taken. Do not buffer w.
func (s *Sender) Record(w io.Writer) *Recorder {
	r := recording.Start(w, s.declared)
	s.replicator.record(r)
	return &Recorder{r}
}

// Dropped returns how many observations were left out, because w had failed or was
// 48 MiB behind. That is about a million observations of position and facing.
func (r *Recorder) Dropped() int64 { return r.recorder.Dropped() }

// Close ends the recording, waits until it is written, and returns w's first error. It does not close w.
func (r *Recorder) Close() error { return r.recorder.Close() }
