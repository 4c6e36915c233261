#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Gives the view time. Between packets it runs at a steady rate, and it never goes back.</summary>
    internal struct ViewClock
    {
        private const long Margin = 5 * Nanos.Millisecond;
        private const int MemoryTicks = 1000, MaxDelayTicks = 40;

        private long delay, raised; // behind the packets that are arriving, and when that last rose
        private long view, set, end; // the view time when it was last set, when that was, and where it stops
        private double rate;

        public bool Started { get; private set; }

        public readonly long Time(long now) =>
            view + Math.Min((long)(Math.Max(now - set, 0) / Nanos.Microsecond * rate) * Nanos.Microsecond, end - view);

        /// <summary>Takes in the delay that would just have covered the wait for a packet.</summary>
        public void Adapt(long now, long need, long period, bool newTick)
        {
            need += Margin;
            if (need > delay && now - raised >= period / 2)
            {
                (delay, raised) = (Math.Min(need, delay + period), now);
            }
            else if (need < delay && newTick)
            {
                delay -= (delay - need) / MemoryTicks;
            }
        }

        /// <summary>Heads for a delay behind the packets that are arriving, and stops a little past the newest.</summary>
        public void Steer(long now, long arriving, long newest, long fixedDelay, Schema schema)
        {
            if (!Started)
            {
                (delay, raised) = (schema.Period + Margin, now - schema.Period);
            }
            delay = Math.Min(fixedDelay > 0 ? fixedDelay : delay, MaxDelayTicks * schema.Period);
            long target = Nanos.Truncate(arriving - delay);
            long horizon = Math.Max(4 * schema.Period, Nanos.Second / 2); // over which a difference is made up
            view = Time(now);
            if (!Started || target - view > horizon / 2)
            {
                view = target;
            }
            (Started, set, end) = (true, now, Math.Max(newest + schema.Extrapolation, view));
            rate = Math.Clamp(1 + (double)(target - view) / horizon, 0.5, 1.1);
        }
    }
}
