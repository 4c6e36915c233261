#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Writes what a <see cref="BitReader"/> reads, into a buffer of a fixed size.</summary>
    internal sealed class BitWriter
    {
        private const int RiceLimit = BitReader.RiceLimit;

        public readonly byte[] Bytes;
        private int at;

        public BitWriter(int size) => Bytes = new byte[size];

        /// <summary>The bytes that have been written to.</summary>
        public int Size => (at + 7) / 8;

        public void Clear()
        {
            Array.Clear(Bytes, 0, Size);
            at = 0;
        }

        public void Flag(bool set) => Write(set ? 1U : 0, 1);

        public void Write(uint v, int n)
        {
            for (int i = 0; i < n; i++, at++)
            {
                Bytes[at / 8] |= (byte)(((v >> i) & 1) << (at % 8));
            }
        }

        public void Number(int v, int order)
        {
            int quotient = v >> order, width = GammaWidth(quotient);
            at += Math.Min(quotient, RiceLimit) + width;
            Flag(true);
            Write((uint)(quotient - RiceLimit + 1), width);
            Write((uint)v, order);
        }

        /// <summary>Reports whether there is room for a number.</summary>
        public bool Fits(int v, int order)
        {
            int quotient = v >> order;
            return at + Math.Min(quotient, RiceLimit) + 2 * GammaWidth(quotient) + 1 + order <= 8 * Bytes.Length;
        }

        private static int GammaWidth(int quotient) => quotient < RiceLimit ? 0 : Bits.Length((ulong)(quotient - RiceLimit + 1)) - 1;
    }
}
