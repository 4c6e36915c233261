#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Reads bits, lowest first. Past the end it reads zeros and is broken.</summary>
    internal ref struct BitReader
    {
        private const int RiceLimit = 3;

        private readonly ReadOnlySpan<byte> bytes;
        private int at;
        private bool bad;

        public BitReader(ReadOnlySpan<byte> bytes)
        {
            this.bytes = bytes;
            (at, bad) = (0, false);
        }

        public readonly bool Broken => bad || at > 8 * bytes.Length;

        /// <summary>The whole bytes that are left.</summary>
        public readonly ReadOnlySpan<byte> Rest => bytes[Math.Min((at + 7) / 8, bytes.Length)..];

        public void Break() => bad = true;

        public bool Flag() => Read(1) == 1;

        public ulong Read(int n)
        {
            ulong v = 0;
            for (int done = 0; done < n;)
            {
                int skip = at & 7, take = Math.Min(8 - skip, n - done);
                v |= (ulong)((Bits.ByteAt(bytes, at >> 3) >> skip) & ((1 << take) - 1)) << done;
                at += take;
                done += take;
            }
            return v;
        }

        public ulong Number(int order)
        {
            int zeros = 0;
            while (!Flag())
            {
                if (++zeros > RiceLimit + 63 - order)
                {
                    bad = true;
                    return 0;
                }
            }
            int width = zeros - RiceLimit;
            ulong quotient = width < 0 ? (ulong)zeros : ((1UL << width) | Read(width)) + RiceLimit - 1;
            return (quotient << order) | Read(order);
        }

        /// <summary>Reads a number, and breaks the reader if it is over the limit.</summary>
        public int Bounded(int order, int limit)
        {
            ulong v = Number(order);
            bad |= v > (ulong)limit;
            return bad ? 0 : (int)v;
        }
    }
}
