#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Inside the receiver a time is a count of nanoseconds, so that it rounds as the reference does.</summary>
    internal static class Nanos
    {
        public const long Microsecond = 1000, Millisecond = 1000 * Microsecond, Second = 1000 * Millisecond;

        private const long Tick = 100;

        public static long Of(TimeSpan time) => Truncate(time.Ticks * Tick);

        public static TimeSpan ToTimeSpan(long time) => new TimeSpan(time / Tick);

        public static long Truncate(long time) => time - time % Microsecond;

        // Math.Abs throws on the lowest value, which a packet can hold.
        public static long Abs(long time) => time >= 0 ? time : time == long.MinValue ? long.MaxValue : -time;
    }
}
