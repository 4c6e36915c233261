package connection

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/exact"
)

// A delayFilter estimates a delay from samples. It averages jitter, ignores a
// spike, such as a frozen client makes, and follows a lasting step at once.
type delayFilter struct {
	value     time.Duration
	deviation time.Duration // mean absolute
	samples   int           // since the last step

	outlier  time.Duration // the last sample, if that was far from the value
	outliers int           // how many in a row agreed with it
}

const (
	leastOutlier = 6 * time.Millisecond // frames and schedulers cause this much on any link
	stepOutliers = 3
)

// observe takes in a sample. Its weight is that in a plain mean, or least if that is more.
func (f *delayFilter) observe(sample time.Duration, least float64) {
	miss, bound := sample-f.value, leastOutlier+4*f.deviation
	switch {
	case f.samples == 0, f.samples == 1 && miss < -bound: // a lone sample may have been held up
		f.reset(sample)
	case miss.Abs() <= bound:
		f.samples++
		f.outliers = 0
		weight := max(1/float64(f.samples), least)
		f.value += Microseconds(int64(exact.Nearest(exact.Mul(weight, float64(miss.Microseconds())))))
		f.deviation += (miss.Abs() - f.deviation) / 16
	case f.outliers == 0 || (sample-f.outlier).Abs() > bound:
		f.outlier, f.outliers = sample, 1
		f.deviation += (min(miss.Abs(), 2*bound) - f.deviation) / 16
	case f.outliers+1 < stepOutliers:
		f.outliers++
	default:
		f.reset(sample)
	}
}

func (f *delayFilter) reset(value time.Duration) { *f = delayFilter{value: value, samples: 1} }
