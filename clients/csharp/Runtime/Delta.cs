#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Reads a row as its difference from a guess, made from the three newest acknowledged rows.</summary>
    internal static class Delta
    {
        // The buckets of a number. Their codes count up, and gain zeros as they lengthen.
        private static readonly byte[] Lengths = { 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6 };
        private static readonly byte[] Extras = { 0, 0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 27, 32 };

        public static void Read(ref BitReader r, EntityClass kind, in History h, Span<int> row)
        {
            ulong second = h.Known & (h.Known - 1), third = second & (second - 1);
            int lag = Bits.TrailingZeros(h.Known), age1 = Bits.TrailingZeros(second), age2 = Bits.TrailingZeros(third);
            int b0 = h.At(lag), b1 = h.At(age1), b2 = h.At(age2);
            int[] rows = h.Rows;
            foreach (Field f in kind.Layout)
            {
                bool missed = r.Flag();
                for (int i = f.First; i < f.First + f.Width; i++)
                {
                    int change = missed ? ReadNumber(ref r) : 0;
                    if (third != 0 && f.Kind != FieldKind.Discrete)
                    {
                        // Steady motion, if that would have beaten standing still last time.
                        long step0 = f.Turn.Wrap(rows[b0 + i] - rows[b1 + i]), step1 = f.Turn.Wrap(rows[b1 + i] - rows[b2 + i]);
                        long gap0 = age1 - lag, last = step0 * (age2 - age1);
                        change += Math.Abs(last - step1 * gap0) < Math.Abs(last) ? (int)(step0 * lag / gap0) : 0;
                    }
                    row[i] = f.Turn.Add(rows[b0 + i], change);
                }
            }
        }

        public static void ReadWhole(ref BitReader r, Turn[] turns, Span<int> row)
        {
            for (int i = 0; i < turns.Length; i++)
            {
                int turn = turns[i].Steps;
                row[i] = turn == 0 ? ReadNumber(ref r) : (int)r.Read(Bits.Length((ulong)turn));
                if (turn != 0 && row[i] > turn)
                {
                    r.Break();
                }
            }
        }

        private static int ReadNumber(ref BitReader r)
        {
            uint first = 0;
            for (int bucket = 0, length = 0, above = 0; ; bucket++, above--) // above is the code read, less the bucket's
            {
                for (; length < Lengths[bucket]; length++)
                {
                    above = 2 * above + (int)r.Read(1);
                }
                if (above == 0)
                {
                    return Bits.Unzigzag(first + (uint)r.Read(Extras[bucket]));
                }
                first += 1U << Extras[bucket];
            }
        }
    }
}
