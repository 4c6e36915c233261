#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Mlreckon
{
    internal static class Bits
    {
        private const ulong DeBruijn = 0x03F79D71B4CB0A89;
        private static readonly byte[] Positions = MakePositions();
        private static readonly uint[] CrcTable = MakeCrcTable();

        // C# takes a shift's count modulo 64. These give 0 from 64 on.
        public static ulong Up(ulong v, int n) => n < 64 ? v << n : 0;

        public static ulong Down(ulong v, int n) => n < 64 ? v >> n : 0;

        public static bool Has(ulong v, int bit) => (Down(v, bit) & 1) != 0;

        public static ulong Lowest(ulong v) => v & (0 - v);

        public static int TrailingZeros(ulong v) => v == 0 ? 64 : Positions[Lowest(v) * DeBruijn >> 58];

        public static int Length(ulong v)
        {
            int length = 0;
            for (; v != 0; v >>= 1)
            {
                length++;
            }
            return length;
        }

        public static int Count(ulong v)
        {
            int count = 0;
            for (; v != 0; v &= v - 1)
            {
                count++;
            }
            return count;
        }

        /// <summary>Returns 0 past the end. It does not use the span's indexer, which Debian's Mono cannot call.</summary>
        public static byte ByteAt(ReadOnlySpan<byte> bytes, int index) => index < bytes.Length ? MemoryMarshal.GetReference(bytes[index..]) : (byte)0;

        public static int Unzigzag(uint v) => (int)(v >> 1) ^ -(int)(v & 1);

        /// <summary>Returns the number nearest to about whose n lowest bits are those of low.</summary>
        public static long Unwrap(long low, long about, int n) => about + ((low - about) << (64 - n) >> (64 - n));

        /// <summary>Returns the CRC-32 (IEEE) of some bytes, going on from that of those before them.</summary>
        public static uint Crc32(ReadOnlySpan<byte> bytes, uint before = 0)
        {
            uint crc = ~before;
            for (int i = 0; i < bytes.Length; i++)
            {
                crc = CrcTable[(byte)crc ^ ByteAt(bytes, i)] ^ (crc >> 8);
            }
            return ~crc;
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

        private static uint[] MakeCrcTable()
        {
            var table = new uint[256];
            for (uint i = 0; i < table.Length; i++)
            {
                table[i] = i;
                for (int bit = 0; bit < 8; bit++)
                {
                    table[i] = (table[i] >> 1) ^ (table[i] & 1) * 0xEDB88320;
                }
            }
            return table;
        }
    }
}
