#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Estimates the sender's clock. It averages jitter, ignores a spike, and follows a lasting step at once.</summary>
    internal sealed class SenderClock
    {
        private const long Memory = 2 * Nanos.Second; // over which jitter is averaged and drift is followed
        private const long Jump = 300 * Nanos.Millisecond; // a packet this early or late means that a clock has paused
        private const long LeastOutlier = 6 * Nanos.Millisecond;
        private const int StepOutliers = 3;

        private long lag; // a packet's arrival less its time
        private long deviation, updated, samples, outlier;
        private int outliers; // how many samples in a row agreed with the outlier

        /// <summary>How long packets travel, as the sender last measured it.</summary>
        public long Delay { get; private set; }

        /// <summary>Returns the time that a packet which arrived at now would usually have.</summary>
        public long Arriving(long now) => now - lag;

        public void Observe(long now, Header newest)
        {
            long sample = now - newest.Time, miss = sample - lag, size = Nanos.Abs(miss), bound = LeastOutlier + 4 * deviation;
            double elapsed = Math.Max(now - updated, 0);
            (updated, Delay) = (now, newest.Delay >= 0 ? newest.Delay : Delay);
            if (size > Jump || samples == 0 || (samples == 1 && miss < -bound)) // a lone sample may have been held up
            {
                Reset(sample);
            }
            else if (size <= bound)
            {
                (samples, outliers) = (samples + 1, 0);
                double weight = Math.Max(1.0 / samples, elapsed / (elapsed + Memory));
                lag += (long)Math.Floor(weight * (miss / Nanos.Microsecond) + 0.5) * Nanos.Microsecond;
                deviation += (size - deviation) / 16;
            }
            else if (outliers == 0 || Nanos.Abs(sample - outlier) > bound)
            {
                (outlier, outliers) = (sample, 1);
                deviation += (Math.Min(size, 2 * bound) - deviation) / 16;
            }
            else if (++outliers == StepOutliers)
            {
                Reset(sample);
            }
        }

        private void Reset(long sample) => (lag, deviation, samples, outliers) = (sample, 0, 1, 0);
    }
}
