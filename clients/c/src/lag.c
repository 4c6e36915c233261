#include "lag.h"

#include "arithmetic.h"

#define LAG_MEMORY (2 * SECOND) /* over which jitter is averaged and drift is followed */
/* A packet this early or late means that a clock has paused. */
#define CLOCK_JUMP (300 * MILLISECOND)
#define LEAST_OUTLIER (6 * MILLISECOND) /* frames and schedulers cause this much on any link */
#define STEP_OUTLIERS 3
#define DEVIATION_SAMPLES 16

static int64_t nanoseconds(mlrc_time span) { return 1000 * span; }

static void start_from(struct lag_filter *f, mlrc_time sample) {
    f->value = sample;
    f->deviation_ns = 0;
    f->samples = 1;
    f->outliers = 0;
}

/* A sample's weight is that in a plain mean, or the least if that is more. */
static void add_sample(struct lag_filter *f, mlrc_time sample, double least_weight) {
    mlrc_time miss = sample - f->value;
    int64_t size_ns = nanoseconds(abs64(miss));
    int64_t bound_ns = nanoseconds(LEAST_OUTLIER) + 4 * f->deviation_ns;
    bool first_was_held_up = f->samples == 1 && nanoseconds(miss) < -bound_ns;
    if (f->samples == 0 || first_was_held_up) {
        start_from(f, sample);
    } else if (size_ns <= bound_ns) {
        f->samples++;
        f->outliers = 0;
        double weight = max_real(1 / (double)f->samples, least_weight);
        f->value += (mlrc_time)round_half_up(exact_mul(weight, (double)miss));
        f->deviation_ns += (size_ns - f->deviation_ns) / DEVIATION_SAMPLES;
    } else if (f->outliers == 0 || nanoseconds(abs64(sample - f->outlier)) > bound_ns) {
        f->outlier = sample;
        f->outliers = 1;
        f->deviation_ns += (min64(size_ns, 2 * bound_ns) - f->deviation_ns) / DEVIATION_SAMPLES;
    } else {
        f->outliers++;
        if (f->outliers == STEP_OUTLIERS) {
            start_from(f, sample);
        }
    }
}

void mlrc_lag_observe(struct lag_filter *f, mlrc_time sent, mlrc_time now) {
    mlrc_time sample = now - sent;
    if (abs64(sample - f->value) > CLOCK_JUMP) {
        start_from(f, sample);
    } else {
        mlrc_time elapsed = max64(now - f->updated, 0);
        add_sample(f, sample, time_ratio(elapsed, elapsed + LAG_MEMORY));
    }
    f->updated = now;
}
