#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Reads range-coded symbols. Past the end it reads zeros.</summary>
    internal sealed class RangeDecoder
    {
        public const int SymbolBits = 16, Total = 1 << SymbolBits;
        private const int RangeBytes = 6;

        private byte[] bytes = Array.Empty<byte>();
        private int at, end;
        private long code, range; // the range stays from 2^32 to 2^48, and the code under it

        /// <summary>Whether it met bytes that no encoder writes. Most damage does not show here.</summary>
        public bool Broken { get; private set; }

        /// <summary>Starts on some bytes. The lowest bits of the first may be plain ones, and the range is then as many bits smaller.</summary>
        public void Start(ArraySegment<byte> source, int plainBits = 0)
        {
            bytes = source.Array!;
            at = source.Offset;
            end = at + source.Count;
            Broken = false;
            code = 0;
            range = 1;
            Shift(1);
            code >>= plainBits;
            range >>= plainBits;
            Shift(RangeBytes - 1);
        }

        /// <summary>Reads a symbol of a table, which holds where each one starts and then the total.</summary>
        public int Symbol(int[] starts)
        {
            int point = Peek(), symbol = 0;
            while (starts[symbol + 1] <= point)
            {
                symbol++;
            }
            Take(starts[symbol], starts[symbol + 1] - starts[symbol]);
            return symbol;
        }

        /// <summary>Reads a bit, given a zero's share of the total.</summary>
        public int Bit(int zeroSize)
        {
            if (Peek() < zeroSize)
            {
                Take(0, zeroSize);
                return 0;
            }
            Take(zeroSize, Total - zeroSize);
            return 1;
        }

        public int Raw(int bits)
        {
            int v = 0;
            for (int done = 0; done < bits; done += SymbolBits)
            {
                int spare = SymbolBits - Math.Min(bits - done, SymbolBits), part = Peek() >> spare;
                Take(part << spare, 1 << spare);
                v |= part << done;
            }
            return v;
        }

        private int Peek()
        {
            long point = code / (range >> SymbolBits);
            if (point < Total)
            {
                return (int)point;
            }
            code = 0;
            Broken = true;
            return 0;
        }

        private void Take(int start, int size)
        {
            long unit = range >> SymbolBits;
            code -= unit * start;
            range = unit * size;
            if (range < 1L << 32)
            {
                Shift(2);
            }
        }

        private void Shift(int count)
        {
            for (; count > 0; count--)
            {
                code = (code << 8) + (at < end ? bytes[at++] : 0);
                range <<= 8;
            }
        }
    }
}
