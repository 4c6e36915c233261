#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Reads a row as its difference from a guess, made from the three newest rows that it builds on.</summary>
    internal static class Delta
    {
        // The buckets of a number. Their codes count up, and gain zeros as they lengthen.
        private static readonly byte[] Lengths = { 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6 };
        private static readonly byte[] Extras = { 0, 0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 27, 32 };

        /// <summary>Reads some fields of the row that starts at numbers[at].</summary>
        public static void Read(BitReader r, Field[] fields, in History h, int[] numbers, int at)
        {
            ulong second = Bits.WithoutLowest(h.Known), third = Bits.WithoutLowest(second);
            int lag = Ages.Newest(h.Known), age1 = Ages.Newest(second), age2 = Ages.Newest(third);
            int b0 = h.At(lag), b1 = h.At(age1), b2 = h.At(age2);
            int[] rows = h.Rows;
            foreach (Field f in fields)
            {
                bool missed = r.Flag();
                for (int i = f.First; i < f.First + f.Width; i++)
                {
                    int change = missed ? ReadNumber(r) : 0;
                    if (third != 0 && f.Kind != FieldKind.Discrete)
                    {
                        // Steady motion, if that would have beaten standing still last time.
                        long step0 = f.Turn.Wrap(rows[b0 + i] - rows[b1 + i]), step1 = f.Turn.Wrap(rows[b1 + i] - rows[b2 + i]);
                        long gap0 = age1 - lag, last = step0 * (age2 - age1);
                        change += Math.Abs(last - step1 * gap0) < Math.Abs(last) ? (int)(step0 * lag / gap0) : 0;
                    }
                    numbers[at + i] = f.Turn.Add(rows[b0 + i], change);
                }
            }
        }

        /// <summary>Reads some fields that have no history. An angle past its turn breaks the reader.</summary>
        public static void ReadWhole(BitReader r, Field[] fields, int[] numbers, int at)
        {
            foreach (Field f in fields)
            {
                int turn = f.Turn.Steps;
                for (int i = at + f.First; i < at + f.First + f.Width; i++)
                {
                    numbers[i] = turn == 0 ? ReadNumber(r) : (int)r.Read(Bits.Length((ulong)turn));
                    if (turn != 0 && numbers[i] > turn)
                    {
                        r.Break();
                    }
                }
            }
        }

        /// <summary>Reads the common fields of a row with no history of its own. The first is coded against another entity's.</summary>
        public static void ReadNear(BitReader r, EntityClass kind, in History other, int[] numbers, int at)
        {
            Read(r, kind.FirstFields, other, numbers, at);
            ReadWhole(r, kind.LaterFields, numbers, at);
        }

        private static int ReadNumber(BitReader r)
        {
            uint first = 0;
            for (int bucket = 0, length = 0, above = 0; ; bucket++, above--) // above is the code read, less the bucket's
            {
                for (; length < Lengths[bucket]; length++)
                {
                    above = 2 * above + (r.Flag() ? 1 : 0);
                }
                if (above == 0)
                {
                    return (int)Bits.Unzigzag(first + (uint)r.Read(Extras[bucket]));
                }
                first += 1U << Extras[bucket];
            }
        }
    }
}
