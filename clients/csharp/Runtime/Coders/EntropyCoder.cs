#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Mlreckon
{
    /// <summary>Runs a model's program to read one record. All arithmetic wraps at 32 bits.</summary>
    internal sealed class EntropyCoder
    {
        private const int Depth = 6; // the ticks before the base that a program can see
        private const int MaxWidth = 4 * Schema.MaxCount, CurveEnd = 8192;
        private const int Lag = 0, Gap = 1, Rows = 2, Quiet = 3; // the input registers
        private const int Unchanged = 0, Escape = 1, FirstMiss = 2, Still = 1; // symbols

        private readonly (int Number, int Sign)[] cells = new (int, int)[MaxWidth];
        // Where each used row starts, newest first, and its ticks before the base.
        private readonly int[] at = new int[Depth + 1], ages = new int[Depth + 1];

        /// <summary>Reads the row that starts at numbers[row].</summary>
        public void Read(RangeDecoder d, EntropyProgram p, Turn[] turns, in History h, int[] numbers, int row)
        {
            int[] r = p.Registers, trees = p.Trees;
            Op[] ops = p.Ops;
            Start(r, h, turns.Length);
            for (int i = 0; i < ops.Length; i++)
            {
                ref Op op = ref ops[i];
                int a = r[op.A], o = op.Out;
                switch (op.Code)
                {
                    case Opcode.Sub:
                        r[o] = a - r[op.B];
                        break;
                    case Opcode.Size:
                        r[o] = Abs(a - r[op.B]) + r[op.C];
                        break;
                    case Opcode.Mix:
                        r[o] = (a * r[op.B] + r[op.C] * r[op.D]) >> op.K;
                        r[o + 1] = (r[op.C] * r[op.B] - a * r[op.D]) >> op.K;
                        break;
                    case Opcode.Ratio:
                        r[o] = r[op.C] > 0 ? a * r[op.B] / r[op.C] : 0;
                        break;
                    case Opcode.Pick:
                        r[o] = r[a < 0 ? op.B : op.C];
                        break;
                    case Opcode.Curve:
                        int x = Math.Clamp(a, -CurveEnd, CurveEnd - 1) + CurveEnd, point = op.B + (x >> 8);
                        r[o] = r[point] + (((r[point + 1] - r[point]) * (x & 255)) >> 8);
                        break;
                    case Opcode.Flip when a < 0:
                        cells[op.K].Sign *= -1;
                        break;
                    case Opcode.Swap when a < 0:
                        (cells[op.K], cells[op.J]) = (cells[op.J], cells[op.K]);
                        break;
                    case Opcode.Past:
                        LoadPast(r, op, h.Rows, turns);
                        break;
                    case Opcode.Guess:
                        int rule = Leaf(trees, op.Root, r);
                        r[o] = Rule(trees, ref rule, r);
                        r[o + 1] = Rule(trees, ref rule, r);
                        r[o + 2] = (r[o] + 8) & 15;
                        break;
                    case Opcode.Still when r[Quiet] >= op.K && d.Symbol(p.Tables[Leaf(trees, op.Root, r)]) == Still:
                        Array.Copy(h.Rows, at[0], numbers, row, turns.Length);
                        return;
                    case Opcode.Code:
                        int symbol = d.Symbol(p.Tables[Leaf(trees, op.Root, r)]);
                        int change = symbol == Unchanged ? 0 : ((a + 8) >> 4) + ReadMiss(d, symbol);
                        r[o] = change;
                        r[o + 1] = 16 * change - a;
                        r[o + 2] = Abs(r[o + 1]);
                        (int number, int sign) = cells[op.K];
                        numbers[row + number] = turns[number].Add(h.Rows[at[0] + number], sign * change);
                        break;
                    default:
                        break;
                }
            }
        }

        // Math.Abs throws on the lowest value.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static int Abs(int v) => (v ^ (v >> 31)) - (v >> 31);

        private static int Leaf(int[] trees, int link, int[] r)
        {
            while (link >= 0)
            {
                link = r[trees[link]] > trees[link + 1] ? trees[link + 3] : trees[link + 2];
            }
            return ~link;
        }

        private static int Rule(int[] trees, ref int next, int[] r)
        {
            int bias = trees[next], term = next + 2, end = term + 2 * trees[next + 1];
            long sum = 0;
            for (; term < end; term += 2)
            {
                sum += (long)r[trees[term]] * trees[term + 1];
            }
            next = end;
            return bias + (int)(sum >> 8);
        }

        private static int ReadMiss(RangeDecoder d, int symbol)
        {
            if (symbol == Escape)
            {
                return d.Raw(32);
            }
            int size = (symbol - FirstMiss) >> 1, extra = (size >> 2) - 1;
            if (size >= 8)
            {
                size = ((4 | (size & 3)) << extra) | d.Raw(extra);
            }
            return size ^ -(symbol & 1);
        }

        // The used rows are the base, those of the five ticks before it, and the next older one.
        private void Start(int[] r, in History h, int width)
        {
            int lag = Bits.TrailingZeros(h.Known), rows = 0, quiet = 0;
            for (ulong known = h.Known >> lag; known != 0 && (rows == 0 || ages[rows - 1] < Depth); known = Bits.WithoutLowest(known), rows++)
            {
                ages[rows] = Bits.TrailingZeros(known);
                at[rows] = h.At(lag + ages[rows]);
            }
            while (quiet + 1 < rows && Equal(h.Rows, at[0], at[quiet + 1], width))
            {
                quiet++;
            }
            r[Lag] = lag;
            r[Gap] = rows > 1 ? ages[1] : 0;
            r[Rows] = rows;
            r[Quiet] = quiet;
            for (int i = 0; i < width; i++)
            {
                cells[i] = (i, 1);
            }
        }

        private static bool Equal(int[] rows, int a, int b, int width)
        {
            int same = 0;
            while (same < width && rows[a + same] == rows[b + same])
            {
                same++;
            }
            return same == width;
        }

        // A hole's ticks share the change across it, and ticks before the oldest row repeat the last step.
        // Values past those that the op keeps land in later ops' registers, which are written before they are read.
        private void LoadPast(int[] r, in Op op, int[] rows, Turn[] turns)
        {
            (int number, int sign) = cells[op.K];
            int s = op.Out + 1, steps = Math.Min(op.J - 1, Depth), scale = sign * r[Lag], last = r[Rows] - 1;
            Turn turn = turns[number];
            r[op.Out] = sign * rows[at[0] + number];
            for (int i = 0, row = 0, step = 0; i < steps; i++)
            {
                if (row < last && ages[row] == i)
                {
                    int change = turn.Wrap(rows[at[row] + number] - rows[at[row + 1] + number]) * scale, gap = ages[++row] - i;
                    step = gap == 1 ? change : change / gap;
                }
                r[s + i] = step;
            }
            if (op.J <= 1 + Depth)
            {
                return;
            }
            r[s + 6] = r[s] - r[s + 1];
            r[s + 7] = Abs(r[s]);
            r[s + 8] = Abs(r[s + 6]);
            r[s + 9] = Abs(r[s + 1] - r[s + 2]) + Abs(r[s + 2] - r[s + 3]) + Abs(r[s + 3] - r[s + 4]) + Abs(r[s + 4] - r[s + 5]);
        }
    }
}
