#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>A set of packets by sequence number, of which it remembers the last <see cref="Window"/>.</summary>
    internal sealed class PacketSet
    {
        /// <summary>How many packets behind the newest another may be and still count.</summary>
        public const int Window = 1024;
        private const int InOrder = 2, OutOrder = 0; // of the lengths of runs in the set, and out of it
        // The acks of the last packets before an outage are likely lost with it, so those are named again after it.
        private const int Outage = 16, NamedBeforeOutage = 256;

        private readonly ulong[] words = new ulong[Window / 64];

        public PacketSet(long newest) => Newest = newest;

        public long Newest { get; private set; }

        public bool Has(long seq) => seq <= Newest && seq > Newest - Window && (From(seq) & 1) != 0;

        public void Add(long seq)
        {
            if (seq <= Newest - Window)
            {
                return;
            }
            for (long skipped = Math.Max(Newest + 1, seq - Window); skipped < seq; skipped++)
            {
                words[Place(skipped) / 64] &= ~(1UL << (Place(skipped) % 64));
            }
            Newest = Math.Max(Newest, seq);
            words[Place(seq) / 64] |= 1UL << (Place(seq) % 64);
        }

        /// <summary>
        /// Describes the set from its newest backwards: so many that are in it, then so many that are not, and so on. It goes
        /// back to the oldest packet of interest, and further until it has named the least that are in it, or the writer is full.
        /// </summary>
        public void WriteRuns(BitWriter w, long oldest, int least)
        {
            long from = Newest;
            for (bool inSet = true; from >= oldest || least > 0; inSet = !inSet)
            {
                int whole = Run(from), order = inSet ? InOrder : OutOrder;
                if (inSet)
                {
                    whole = (int)Math.Min(whole, Math.Max(from - oldest + 1, least));
                    least -= whole;
                }
                else if (whole >= Outage)
                {
                    least = Math.Max(least, NamedBeforeOutage);
                }
                int n = whole;
                while (n > 0 && !w.Fits(n - 1, order))
                {
                    n /= 2;
                }
                if (n > 0)
                {
                    w.Number(n - 1, order);
                }
                if (n == 0 || n < whole) // a run that was cut to fit is the last
                {
                    return;
                }
                from -= n;
            }
        }

        // Older packets have higher bits, so that a run is a count of trailing zeros.
        private static int Place(long seq) => (int)(-seq & (Window - 1));

        // Returns in bit i whether the packet i before seq is in the set. It does not check the window.
        private ulong From(long seq)
        {
            int word = Place(seq) / 64, bit = Place(seq) % 64;
            return (words[word] >> bit) | Bits.Up(words[(word + 1) % words.Length], 64 - bit);
        }

        // Returns how many packets in a row, from one backwards, are all in the set or all out of it.
        private int Run(long from)
        {
            ulong flip = Has(from) ? ulong.MaxValue : 0;
            int limit = (int)(from - Newest) + Window, n = 0;
            for (int alike = 64; alike == 64 && n < limit; n += alike)
            {
                alike = Bits.TrailingZeros(From(from - n) ^ flip);
            }
            return Math.Max(Math.Min(n, limit), 0);
        }
    }
}
