#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>The bit operations that .NET Standard lacks.</summary>
    internal static class Bits
    {
        private const ulong DeBruijn = 0x03F79D71B4CB0A89;
        private static readonly byte[] Positions = MakePositions();

        // C# takes a shift's count modulo 64. These give 0 from 64 on.
        public static ulong Up(ulong v, int n) => n < 64 ? v << n : 0;

        public static ulong Down(ulong v, int n) => n < 64 ? v >> n : 0;

        public static bool Has(ulong v, int bit) => (Down(v, bit) & 1) != 0;

        public static ulong WithoutLowest(ulong v) => v & (v - 1);

        public static int TrailingZeros(ulong v)
        {
            ulong lowest = v ^ WithoutLowest(v);
            return v == 0 ? 64 : Positions[lowest * DeBruijn >> 58];
        }

        public static int Length(ulong v)
        {
            for (int shift = 1; shift < 64; shift *= 2)
            {
                v |= v >> shift; // fills in every bit below the highest
            }
            return TrailingZeros(~v);
        }

        public static int Count(ulong v)
        {
            int count = 0;
            for (; v != 0; v = WithoutLowest(v))
            {
                count++;
            }
            return count;
        }

        /// <summary>Returns the least power of two that is at least a positive size.</summary>
        public static int RoundUp(int size) => 1 << Length((ulong)size - 1);

        public static long Unzigzag(ulong v) => (long)(v >> 1) ^ -(long)(v & 1);

        /// <summary>Returns the number nearest to about whose n lowest bits are those of low.</summary>
        public static long Unwrap(long low, long about, int n) => about + ((low - about) << (64 - n) >> (64 - n));

        /// <summary>Takes a varint of at most some bytes from the start of rest. If there is none, it leaves rest as it was.</summary>
        public static bool CutVarint(ref ArraySegment<byte> rest, int mostBytes, out ulong v)
        {
            v = 0;
            for (int i = 0; i < Math.Min(rest.Count, mostBytes); i++)
            {
                v |= (rest[i] & 0x7FUL) << (7 * i);
                if (rest[i] < 0x80)
                {
                    rest = rest.Slice(i + 1);
                    return true;
                }
            }
            return false;
        }

        /// <summary>Takes a varint of at most three bytes, and reports false if it is over the limit.</summary>
        public static bool CutSize(ref ArraySegment<byte> rest, int limit, out int size)
        {
            bool found = CutVarint(ref rest, 3, out ulong v);
            size = (int)v;
            return found && size <= limit;
        }

        private static byte[] MakePositions()
        {
            var positions = new byte[64];
            for (byte i = 0; i < 64; i++)
            {
                positions[DeBruijn << i >> 58] = i;
            }
            return positions;
        }
    }
}
