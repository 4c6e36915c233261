#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Reads bits, lowest first. Past the end it reads zeros and is broken.</summary>
    internal sealed class BitReader
    {
        /// <summary>A number's quotient is in unary below this, and in Elias's gamma code from it on.</summary>
        public const int RiceLimit = 3;

        private byte[] bytes = Array.Empty<byte>();
        private int at, end; // in bits
        private bool bad;

        public bool Broken => bad || at > end;

        /// <summary>The bytes that are not yet wholly read. The reader must not be broken.</summary>
        public ArraySegment<byte> Rest => new ArraySegment<byte>(bytes, at / 8, end / 8 - at / 8);

        /// <summary>How many bits of the first of those have been read.</summary>
        public int UsedBits => at % 8;

        public void Start(ArraySegment<byte> source, int skippedBits = 0)
        {
            bytes = source.Array!;
            at = 8 * source.Offset + skippedBits;
            end = 8 * (source.Offset + source.Count);
            bad = false;
        }

        public void Break() => bad = true;

        public bool Flag()
        {
            int bit = at++;
            return bit < end && ((bytes[bit >> 3] >> (bit & 7)) & 1) != 0;
        }

        public ulong Read(int n)
        {
            ulong v = 0;
            for (int done = 0; done < n;)
            {
                int skip = at & 7, take = Math.Min(8 - skip, n - done);
                int next = at < end ? bytes[at >> 3] : 0;
                v |= (ulong)((next >> skip) & ((1 << take) - 1)) << done;
                at += take;
                done += take;
            }
            return v;
        }

        /// <summary>Counts zeros up to a one, which does not follow the most that there may be.</summary>
        public int Unary(int most)
        {
            int zeros = 0;
            while (zeros < most && !Flag())
            {
                zeros++;
            }
            return zeros;
        }

        public ulong Number(int order)
        {
            int tooMany = RiceLimit + 64 - order, zeros = Unary(tooMany);
            if (zeros == tooMany)
            {
                bad = true;
                return 0;
            }
            int width = zeros - RiceLimit;
            ulong quotient = width < 0 ? (ulong)zeros : ((1UL << width) | Read(width)) + RiceLimit - 1;
            return (quotient << order) | Read(order);
        }

        /// <summary>Reads a number, and breaks the reader if it is over the limit.</summary>
        public ulong Bounded(int order, ulong limit)
        {
            ulong v = Number(order);
            bad |= v > limit;
            return bad ? 0 : v;
        }

        public int Bounded(int order, int limit) => (int)Bounded(order, (ulong)limit);
    }
}
