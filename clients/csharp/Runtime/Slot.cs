#nullable enable
namespace Mlreckon
{
    /// <summary>The times of the last ticks. A tick's age counts back from the newest, and is its bit in every mask.</summary>
    internal sealed class Timeline
    {
        public const int Window = 64;
        /// <summary>The oldest tick that a packet builds on. The rest of the window is for packets that come late.</summary>
        public const int MaxAge = 48;

        public readonly long[] Times = new long[Window];
        public uint Tick;
        public ulong Known;

        public static int Index(uint tick) => (int)(tick % Window);

        public long Time(int age) => Times[Index(Tick - (uint)age)];

        /// <summary>Returns the mask of the ticks at or before a time.</summary>
        public ulong Reached(long time)
        {
            ulong rest = Known;
            while (rest != 0 && Time(Bits.TrailingZeros(rest)) > time)
            {
                rest &= rest - 1;
            }
            return Bits.Up(ulong.MaxValue, Bits.TrailingZeros(rest));
        }
    }

    /// <summary>One entity's last ticks.</summary>
    internal sealed class Slot
    {
        public readonly int[] Rows; // a ring, by tick
        public readonly byte[] Classes = new byte[Timeline.Window];
        public ulong Id;
        public ulong Present; // the slot had its entity
        public ulong Starts; // the entity came into view or teleported, so nothing carries over from before

        // A tight budget may leave a slot unsent for a window. It is then drawn as it last was.
        public bool Lingers;
        public uint LastTick;

        public Slot(int stride) => Rows = new int[Timeline.Window * stride];

        public void Clear() => (Present, Starts, Lingers) = (0, 0, false);

        /// <summary>
        /// Returns the ticks that a record builds on, or 0 if the slot has no record. They and the acknowledged
        /// ticks that covered the slot count back from the record's, which is some way ahead of the newest.
        /// </summary>
        public ulong History(ulong acked, int ahead)
        {
            ulong present = Move(Present, ahead), newest = Bits.Lowest(acked), starts = Move(Starts, ahead) & ~(newest - 1);
            return (present & newest) == 0 ? 0 : acked & present & (starts ^ (starts - 1));
        }

        /// <summary>Reports whether the entity moved from one age to a newer one without a break.</summary>
        public bool Joins(int older, int newer) =>
            Bits.Has(Present, older) && Bits.Has(Present, newer) && (Starts & ((1UL << older) - (1UL << newer))) == 0;

        private static ulong Move(ulong mask, int ticks) => ticks < 0 ? Bits.Down(mask, -ticks) : Bits.Up(mask, ticks);
    }

    /// <summary>The acknowledged rows of the entity that is being decoded.</summary>
    internal readonly struct History
    {
        public readonly int[] Rows;
        public readonly ulong Known; // bit i is set for the tick i before the record's; never bit 0
        private readonly int stride;
        private readonly uint tick;

        public History(int[] rows, int stride, uint tick, ulong known) => (Rows, this.stride, this.tick, Known) = (rows, stride, tick, known);

        /// <summary>Returns where the row of an age starts.</summary>
        public int At(int age) => Timeline.Index(tick - (uint)age) * stride;
    }
}
