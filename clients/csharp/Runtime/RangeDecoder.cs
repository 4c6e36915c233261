#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Reads range-coded symbols. Past the end it reads zeros.</summary>
    internal ref struct RangeDecoder
    {
        public const int SymbolBits = 16, Total = 1 << SymbolBits;

        private readonly ReadOnlySpan<byte> bytes;
        private int at;
        private long code, range; // the range stays from 2^32 to 2^48, and the code under it

        public RangeDecoder(ReadOnlySpan<byte> bytes)
        {
            this.bytes = bytes;
            (at, code, range, Broken) = (0, 0, 1, false);
            Shift(6);
        }

        /// <summary>Whether it met bytes that no encoder writes. Most damage does not show here.</summary>
        public bool Broken { get; private set; }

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
            if (point >= Total)
            {
                (code, point, Broken) = (0, 0, true);
            }
            return (int)point;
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
            for (; count > 0; count--, at++)
            {
                code = (code << 8) + Bits.ByteAt(bytes, at);
                range <<= 8;
            }
        }
    }
}
