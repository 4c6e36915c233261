#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>
    /// Adapts how far the view runs behind the packets that are arriving. Each new tick needs some delay, if the view is not
    /// to pass the tick before while it waits. Needs are sorted into levels of whole periods: level 1 is no loss, level 2 one
    /// lost packet, and so on. A level is covered for as long as it keeps coming about as often as it has.
    /// </summary>
    internal sealed class ViewDelay
    {
        private const int MaxLevel = 40;
        private const long Margin = 5 * Nanos.Millisecond;
        private const double FallRate = 0.12; // the view can run that much fast without a jump

        private readonly Level[] levels = new Level[MaxLevel + 1];
        private readonly long period;
        private int top = 1; // the highest level that is covered
        private long updated, raised;

        public ViewDelay(long now, long period)
        {
            this.period = period;
            Value = period + Margin;
            updated = now;
            raised = now - period;
            levels[1].Measure(now, Value, afresh: true);
        }

        public long Value { get; private set; }

        /// <summary>Takes in the delay that would just have covered the wait for a packet that arrived at now.</summary>
        public void Observe(long now, long need)
        {
            // The delay rises by at most a level in half a period, so that one outage does not set it.
            int highest = now - raised >= period / 2 ? Math.Min(top + 1, MaxLevel) : top;
            int level = (int)Math.Clamp((need + period / 2) / period, 1, MaxLevel + 1);
            if (level > highest)
            {
                level = highest;
                need = Math.Min(need, level * period);
            }
            for (int i = 2; i <= level; i++)
            {
                levels[i].Came(now, period);
            }
            levels[level].Measure(now, need + Margin, afresh: level > top);
            if (level > top)
            {
                top = level;
                raised = now;
            }
            for (int i = 2; i <= top; i++)
            {
                if (levels[i].Overdue(now))
                {
                    top = i - 1;
                }
            }
            Value = Math.Max(levels[top].Need, Value - Nanos.Scale(Math.Max(now - updated, 0), FallRate));
            updated = now;
        }

        private struct Level
        {
            private const long NeedMemory = 5 * Nanos.Second;
            // A level is covered for some of its usual gaps, within limits.
            private const long GapsCovered = 8, ShortestCover = 2 * Nanos.Second;
            // One that has not come for this many periods is taken to be new, with a first gap of some periods.
            private const long ForgetPeriods = 300, FirstGapPeriods = 16, ShortestFirstGap = 700 * Nanos.Millisecond;

            public long Need; // about the most that it has needed lately
            private long measured; // when that was last updated
            private long seen; // when it, or a higher one, last came
            private long gap; // the usual time between those; 0 if there has been none

            public readonly bool Overdue(long now) => now - seen > Math.Max(GapsCovered * gap, ShortestCover);

            public void Came(long now, long period)
            {
                long since = Math.Max(now - seen, 0);
                seen = now;
                gap = gap == 0 || since > ForgetPeriods * period
                    ? Math.Max(FirstGapPeriods * period, ShortestFirstGap)
                    : Math.Max(gap + Nanos.Scale(since - gap, 0.25), Nanos.Microsecond);
            }

            public void Measure(long now, long need, bool afresh)
            {
                long since = Math.Max(now - measured, 0);
                measured = now;
                Need = afresh || need > Need ? need : Need - Nanos.Scale(Need - need, Nanos.Ratio(since, since + NeedMemory));
            }
        }
    }
}
