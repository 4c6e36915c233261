#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Estimates the sender's clock, which may pause or run in slow motion.</summary>
    internal sealed class SenderClock
    {
        private const long ShortestSpan = 500 * Nanos.Millisecond;
        // A span is off if it differs from the pace by this share. The pace changes once
        // two or more in a row have drifted further than jitter or a late frame would.
        private const double PaceTolerance = 0.04;
        private const long DriftLimit = 150 * Nanos.Millisecond;
        private const double SlowestPace = 1.0 / 64, FastestPace = 8;

        public long Delay; // how long packets travel, as the sender last measured it
        public bool Paused;

        private bool started;
        private LagFilter lag; // in paced time
        // Paced time is the receiver's, run at the sender's pace. This is when it was last set.
        private (long Now, long Time) paced;
        // The pace is measured from one checkpoint to the next, and refined since it last changed.
        private (long Now, long Sent) checkpoint, changed;
        // How many spans in a row have been off to one side, and by how much in all.
        private (int Spans, long Total) drift;

        public double Pace { get; private set; }

        /// <summary>Whether any packet's time is better than none.</summary>
        public bool Stopped => !started || Paused;

        /// <summary>Returns the time that a packet which arrived at now would usually have.</summary>
        public long Arriving(long now) => PacedTime(now) - lag.Value;

        /// <summary>Takes in the newest packet's time and when it arrived. It reports whether the estimate has started afresh.</summary>
        public bool Observe(long sent, long now, long period)
        {
            if (!started)
            {
                started = true;
                Pace = 1;
                paced = (now, now);
                checkpoint = (now, sent);
            }
            bool afresh = Paused;
            if (Paused)
            {
                Paused = false;
                checkpoint = changed = (now, sent);
                drift = default;
            }
            else if (now - checkpoint.Now >= Math.Max(ShortestSpan, 4 * period))
            {
                afresh = MeasurePace(sent, now);
                checkpoint = (now, sent);
            }
            if (afresh)
            {
                lag = default;
            }
            lag.Observe(sent, PacedTime(now));
            return afresh;
        }

        private long PacedTime(long now) => paced.Time + Nanos.Scale(now - paced.Now, Pace);

        // Ends a span, and reports whether the pace has changed.
        private bool MeasurePace(long sent, long now)
        {
            long expected = Nanos.Scale(now - checkpoint.Now, Pace), off = sent - checkpoint.Sent - expected;
            if (Nanos.Abs(off) <= Nanos.Scale(expected, PaceTolerance))
            {
                drift = default;
                if (Pace != 1)
                {
                    SetPace(sent, now);
                }
                return false;
            }
            if ((off < 0) != (drift.Total < 0))
            {
                drift = default;
            }
            drift.Spans++;
            drift.Total += off;
            if (drift.Spans < 2 || Nanos.Abs(drift.Total) <= DriftLimit)
            {
                return false;
            }
            drift = default;
            changed = checkpoint;
            SetPace(sent, now);
            return true;
        }

        private void SetPace(long sent, long now)
        {
            paced = (now, PacedTime(now));
            double measured = Math.Clamp(Nanos.Ratio(sent - changed.Sent, now - changed.Now), SlowestPace, FastestPace);
            Pace = Math.Abs(measured - 1) <= PaceTolerance ? 1 : measured;
        }
    }
}
