#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Inside the receiver a time is a count of nanoseconds, so that it rounds as the reference does.</summary>
    internal static class Nanos
    {
        public const long Microsecond = 1000, Millisecond = 1000 * Microsecond, Second = 1000 * Millisecond;

        private const long Tick = 100;

        /// <summary>Cuts a time to whole microseconds.</summary>
        public static long Of(TimeSpan time) => time.Ticks / (Microsecond / Tick) * Microsecond;

        public static TimeSpan ToTimeSpan(long time) => new TimeSpan(time / Tick);

        /// <summary>Rounds a time that is not negative.</summary>
        public static long Round(long time, long unit) => (time + unit / 2) / unit * unit;

        /// <summary>Multiplies a time, and cuts the result to whole microseconds.</summary>
        public static long Scale(long time, double factor) => (long)(time / Microsecond * factor) * Microsecond;

        public static double Ratio(long a, long b) => (double)(a / Microsecond) / (b / Microsecond);

        // Math.Abs throws on the lowest value, which a packet can hold.
        public static long Abs(long time) => time >= 0 ? time : time == long.MinValue ? long.MaxValue : -time;
    }
}
