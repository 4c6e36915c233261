#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>
    /// Estimates a packet's arrival less its time. It averages jitter, ignores a spike, such as a frozen
    /// client makes, and follows a lasting step at once.
    /// </summary>
    internal struct LagFilter
    {
        private const double Memory = 2 * Nanos.Second; // over which jitter is averaged and drift is followed
        private const long Jump = 300 * Nanos.Millisecond; // a packet this early or late means that a clock has paused
        private const long LeastOutlier = 6 * Nanos.Millisecond; // frames and schedulers cause this much on any link
        private const int StepOutliers = 3;

        private long updated, deviation;
        private int samples; // since the last step
        private long outlier; // the last sample, if that was far from the value
        private int outliers; // how many in a row agreed with it

        public long Value { readonly get; private set; }

        public void Observe(long sent, long now)
        {
            long sample = now - sent, miss = sample - Value, size = Nanos.Abs(miss), bound = LeastOutlier + 4 * deviation;
            bool firstWasHeldUp = samples == 1 && miss < -bound;
            if (samples == 0 || size > Jump || firstWasHeldUp)
            {
                Reset(sample);
            }
            else if (size <= bound)
            {
                samples++;
                outliers = 0;
                double elapsed = Math.Max(now - updated, 0), weight = Math.Max(1.0 / samples, elapsed / (elapsed + Memory));
                Value += (long)Math.Floor(weight * (miss / Nanos.Microsecond) + 0.5) * Nanos.Microsecond;
                deviation += (size - deviation) / 16;
            }
            else if (outliers == 0 || Nanos.Abs(sample - outlier) > bound)
            {
                outlier = sample;
                outliers = 1;
                deviation += (Math.Min(size, 2 * bound) - deviation) / 16;
            }
            else if (++outliers == StepOutliers)
            {
                Reset(sample);
            }
            updated = now;
        }

        private void Reset(long sample) => this = new LagFilter { Value = sample, samples = 1 };
    }
}
