#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>
    /// Reads a model of version 2. A number is its count of binary digits, in unary, and then the digits after the first.
    /// The chance of each bit comes from the bits that have followed the same start of a number in the same context.
    /// </summary>
    internal sealed class ModelReaderV2 : ModelReader
    {
        private const int MaxNumbers = 1 << 22, CountedDigits = 8, MaxWeightShift = 17, FirstMiss = 2, Operands = 4;
        private const int FixedRegister = 1, ResultRegister = 2; // the ways to name a register other than 0

        private readonly RangeDecoder decoder = new RangeDecoder();
        private readonly Dictionary<(Meaning, int), Context> contexts = new Dictionary<(Meaning, int), Context>();
        private int numbers;
        private int nextTable; // one over the highest that a leaf of this program has named

        public ModelReaderV2(ArraySegment<byte> afterVersion)
        {
            // The range decoder reads zeros past the end, so only the length shows that bytes are missing.
            uint length = CutVarint(ref afterVersion, uint.MaxValue);
            Require(length <= afterVersion.Count, CutShort);
            HasSpareBytes = length < afterVersion.Count;
            decoder.Start(afterVersion.Slice(0, (int)length));
        }

        // Each has a context, or one for each variant. docs/entropy-format.md lists them under the same names.
        private enum Meaning
        {
            Count, OnCurve, Constant, CurveMiss, Symbols, Rest, FirstRoot, Root, Code, K, J, OperandKind, Operand, Fixed,
            IsQuestion, InputKind, Input, Threshold, Table, Bias, Terms, TermKind, Term, Odd, Shift,
        }

        public override bool HasSpareBytes { get; }

        public override void StartProgram() => nextTable = 0;

        public override int Count(int limit) => Number(In(Meaning.Count), limit);

        // A curve's points are smooth, so the last three constants may foretell the next.
        public override int[] Constants()
        {
            var constants = new int[Count(MaxCount)];
            int Before(int i) => i < 0 ? 0 : constants[i];
            for (int i = 0, onCurve = 0; i < constants.Length; i++)
            {
                onCurve = Number(In(Meaning.OnCurve, onCurve), 1);
                int foretold = 3 * (Before(i - 1) - Before(i - 2)) + Before(i - 3);
                constants[i] = onCurve == 1 ? foretold + Signed(In(Meaning.CurveMiss)) : Signed(In(Meaning.Constant));
            }
            return constants;
        }

        public override int[] Table()
        {
            var roots = new int[Number(In(Meaning.Symbols), MaxSymbols)];
            int rest = Number(In(Meaning.Rest), MaxSymbols), last = 0;
            for (int symbol = 0; symbol < roots.Length; symbol++)
            {
                if (symbol == rest)
                {
                    continue;
                }
                if (symbol < FirstMiss)
                {
                    roots[symbol] = Number(In(Meaning.FirstRoot, symbol), byte.MaxValue);
                    continue;
                }
                long change = Signed(In(Meaning.Root, Bits.Length((ulong)last)));
                last = Within(last + change, byte.MaxValue);
                roots[symbol] = last;
            }
            return roots;
        }

        public override Op Op(int result)
        {
            int code = Number(In(Meaning.Code), (int)Opcode.Code);
            int Operand(int i) => Register(In(Meaning.OperandKind, Operands * code + i), In(Meaning.Operand), result);
            return new Op
            {
                Code = (Opcode)code,
                K = Number(In(Meaning.K, code), byte.MaxValue),
                J = Number(In(Meaning.J, code), byte.MaxValue),
                A = Operand(0),
                B = Operand(1),
                C = Operand(2),
                D = Operand(3),
            };
        }

        public override Node Node(bool hasRules, int result)
        {
            if (Number(In(Meaning.IsQuestion), 1) == 1)
            {
                return new Node { IsQuestion = true, Input = Register(In(Meaning.InputKind), In(Meaning.Input), result), Threshold = Signed(In(Meaning.Threshold)) };
            }
            if (hasRules)
            {
                return default;
            }
            int table = Within((long)nextTable + Signed(In(Meaning.Table)), MaxCount - 1);
            nextTable = Math.Max(nextTable, table + 1);
            return new Node { Table = table };
        }

        public override (int Bias, int Terms) Rule(int rule) => (Signed(In(Meaning.Bias, rule)), Number(In(Meaning.Terms, rule), MaxTerms));

        public override (int Input, long Weight) Term(int rule, int result)
        {
            int input = Register(In(Meaning.TermKind, rule), In(Meaning.Term, rule), result);
            long odd = 2L * Signed(In(Meaning.Odd, rule)) + 1;
            return (input, odd << Number(In(Meaning.Shift, rule), MaxWeightShift));
        }

        private static int Within(long v, int limit)
        {
            Require(v >= 0 && v <= limit, OutOfRange);
            return (int)v;
        }

        private Context In(Meaning meaning, int variant = 0)
        {
            if (!contexts.TryGetValue((meaning, variant), out Context? context))
            {
                context = new Context();
                contexts.Add((meaning, variant), context);
            }
            return context;
        }

        private int Register(Context kind, Context distance, int result) => Number(kind, ResultRegister) switch
        {
            FixedRegister => Number(In(Meaning.Fixed), MaxCount - 1),
            ResultRegister => Within(result - 1 - Number(distance, MaxCount - 1), MaxCount - 1),
            _ => 0,
        };

        private int Number(Context context, int limit) => Within(Unsigned(context), limit);

        private int Signed(Context context) => (int)Bits.Unzigzag(Unsigned(context));

        private uint Unsigned(Context context)
        {
            Require(++numbers <= MaxNumbers, "it has too many numbers");
            int digits = 0;
            while (Bit(ref context) == 1)
            {
                Require(++digits <= 32, OutOfRange);
            }
            int raw = Math.Max(digits - 1 - CountedDigits, 0), v = Math.Min(digits, 1);
            for (int i = 1; i < digits - raw; i++)
            {
                v = 2 * v + Bit(ref context);
            }
            v = (v << raw) | decoder.Raw(raw);
            Require(!decoder.Broken, OutOfRange);
            return (uint)v;
        }

        // Reads and counts a bit, and goes on to the context of the bit after it.
        private int Bit(ref Context context)
        {
            long zeros = context.Seen[0], ones = context.Seen[1];
            int bit = decoder.Bit((int)(1 + (RangeDecoder.Total - 2) * (2 * zeros + 1) / (2 * (zeros + ones) + 2)));
            context.Seen[bit]++;
            context = context.Next[bit] ??= new Context();
            return bit;
        }

        // Counts the bits that have come at one point of a number.
        private sealed class Context
        {
            public readonly int[] Seen = new int[2];
            public readonly Context?[] Next = new Context?[2];
        }
    }
}
