#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>The CRC-32 of IEEE 802.3, which .NET Standard lacks.</summary>
    internal static class Crc32
    {
        private const uint Polynomial = 0xEDB88320;
        private static readonly uint[] Table = MakeTable();

        public static uint Of(ArraySegment<byte> bytes)
        {
            byte[] array = bytes.Array!;
            uint crc = uint.MaxValue;
            for (int i = bytes.Offset, end = i + bytes.Count; i < end; i++)
            {
                crc = Table[(byte)crc ^ array[i]] ^ (crc >> 8);
            }
            return ~crc;
        }

        private static uint[] MakeTable()
        {
            var table = new uint[256];
            for (uint i = 0; i < table.Length; i++)
            {
                table[i] = i;
                for (int bit = 0; bit < 8; bit++)
                {
                    table[i] = (table[i] >> 1) ^ (table[i] & 1) * Polynomial;
                }
            }
            return table;
        }
    }
}
