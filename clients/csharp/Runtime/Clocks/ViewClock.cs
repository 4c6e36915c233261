#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Gives the view time. Between packets it runs at a steady rate, so reading it changes nothing, and it never goes back.</summary>
    internal sealed class ViewClock
    {
        /// <summary>The longest fixed delay. It leaves room in the window for the ticks on either side of the view.</summary>
        public const int MaxFixedTicks = 60;
        private const double SlowestRate = 0.5, FastestRate = 1.15; // over the sender's pace

        /// <summary>The view is ahead for a known reason, such as a pause. It then stands still until its delay is made up.</summary>
        public bool Waiting;

        private readonly long fixedDelay, maxDelay; // 0 if not set
        private long view, end; // the view time when it was last set, and where it stops
        private long from; // when it starts to run, on the receiver's clock
        private double rate;

        public ViewClock(long fixedDelay, long maxDelay)
        {
            this.fixedDelay = fixedDelay;
            this.maxDelay = maxDelay;
        }

        /// <summary>Null until the clock has started.</summary>
        public ViewDelay? Delay { get; private set; }

        public bool Started => Delay != null;

        public long Time(long now) => view + Math.Min(Nanos.Scale(Math.Max(now - from, 0), rate), end - view);

        /// <summary>Moves the view on to a time, if it is not yet there.</summary>
        public void SkipTo(long now, long time)
        {
            view = Math.Max(Time(now), time);
            end = view;
            Waiting = true;
        }

        /// <summary>Lets the view run on to the time of a pause, and stop there.</summary>
        public void RunTo(long now, long time)
        {
            view = Time(now);
            end = Math.Max(time, view);
            from = now;
            rate = 1;
        }

        /// <summary>Heads for a delay behind the time of the packets that are arriving, and stops a little past the newest.</summary>
        public void Steer(long now, SenderClock sender, long newest, Schema schema)
        {
            bool first = !Started;
            Delay ??= new ViewDelay(now, schema.Period);
            long adapted = maxDelay > 0 ? Math.Min(Delay.Value, maxDelay) : Delay.Value;
            long target = sender.Arriving(now) - (fixedDelay > 0 ? fixedDelay : adapted);
            long horizon = Math.Max(4 * schema.Period, 500 * Nanos.Millisecond); // over which a difference is made up
            view = Time(now);
            if (first || target - view > horizon / 2)
            {
                view = target;
            }
            end = Math.Max(newest + schema.Extrapolation, view);
            Waiting &= view > target;
            if (Waiting)
            {
                from = now + Nanos.Scale(view - target, 1 / sender.Pace);
                rate = sender.Pace;
                return;
            }
            from = now;
            rate = sender.Pace * Math.Clamp(1 + Nanos.Ratio(target - view, horizon), SlowestRate, FastestRate);
        }
    }
}
