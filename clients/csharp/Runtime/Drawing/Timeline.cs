#nullable enable
namespace Mlreckon
{
    /// <summary>Masks of the recent ticks. Bit i stands for the tick that is i before the newest, and i is that tick's age.</summary>
    internal static class Ages
    {
        /// <summary>Returns the age of the newest tick in a mask, or the window if it is empty.</summary>
        public static int Newest(ulong mask) => Bits.TrailingZeros(mask);

        /// <summary>Returns the age of the oldest tick in a mask, or -1 if it is empty.</summary>
        public static int Oldest(ulong mask) => Bits.Length(mask) - 1;

        public static ulong NewerThan(int age) => Bits.Up(1, age) - 1;
    }

    /// <summary>The times of the last ticks. Ticks in a pause share one time.</summary>
    internal sealed class Timeline
    {
        /// <summary>How many ticks are kept.</summary>
        public const int Window = 64;

        private readonly long[] times = new long[Window];

        public uint Tick { get; private set; } // the newest
        public ulong Known { get; private set; }

        /// <summary>Whether the two newest known ticks have the same time.</summary>
        public bool Paused
        {
            get
            {
                int before = Ages.Newest(Known & ~1UL);
                return before < Window && Time(before) == Time(0);
            }
        }

        /// <summary>Returns a tick's place in a ring as long as the window.</summary>
        public static int Place(uint tick) => (int)(tick % Window);

        public int PlaceOfAge(int age) => Place(Tick - (uint)age);

        public long Time(int age) => times[PlaceOfAge(age)];

        /// <summary>Makes a later tick the newest. It is some ticks ahead, or a window if further.</summary>
        public void Advance(uint tick, int ticks)
        {
            Known = Bits.Up(Known, ticks);
            Tick = tick;
        }

        public void Set(int age, long time)
        {
            Known |= 1UL << age;
            times[PlaceOfAge(age)] = time;
        }

        /// <summary>Returns the mask of the ticks at or before a time.</summary>
        public ulong Reached(long time)
        {
            ulong rest = Known;
            while (rest != 0 && Time(Ages.Newest(rest)) > time)
            {
                rest = Bits.WithoutLowest(rest);
            }
            return ~Ages.NewerThan(Ages.Newest(rest));
        }

        /// <summary>Reports whether a time keeps the order, for a tick that is some way ahead of the newest, or behind it within the window.</summary>
        public bool Fits(int ahead, long time)
        {
            if (ahead > 0)
            {
                return Known == 0 || Time(0) <= time;
            }
            int older = Ages.Newest(Known & ~Ages.NewerThan(-ahead)), newer = Ages.Oldest(Known & Ages.NewerThan(1 - ahead));
            return (older == Window || Time(older) <= time) && (newer < 0 || time <= Time(newer));
        }
    }
}
