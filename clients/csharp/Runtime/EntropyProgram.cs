#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using static Mlreckon.ModelReader;

namespace Mlreckon
{
    /// <summary>What an op does. docs/entropy-format.md has the arithmetic.</summary>
    internal enum Opcode { Sub, Size, Mix, Ratio, Pick, Curve, Flip, Swap, Past, Guess, Still, Code }

    internal struct Op
    {
        public Opcode Code;
        public int K, J;
        public int A, B, C, D, Out; // registers
        public int Root; // the link to its tree
    }

    /// <summary>Decodes the records of one class. Reading it refuses any program that could make two ends disagree.</summary>
    internal sealed class EntropyProgram
    {
        public const int Inputs = 4, PastValues = 11;
        private const int MaxCount = 1 << 13; // of registers, of ops and of tables
        private const int MaxSymbols = 242, MaxDepth = 32, MaxTerms = 16, MaxWeight = 1 << 17, CurvePoints = 65;

        public readonly (FieldKind Kind, int Width)[] Shapes;
        public readonly int[][] Tables;
        public readonly Op[] Ops;
        /// <summary>The inputs, the constants and each op's results, and then room for the rest of a past.</summary>
        public readonly int[] Registers;
        /// <summary>
        /// Every tree. A link is the index of a question, or the complement of a leaf's table or first rule. A question is
        /// a register, a threshold and two links. A rule is a bias, a count, and that many registers with their weights.
        /// </summary>
        public readonly int[] Trees;

        private readonly List<int> trees = new List<int>();
        private readonly bool[] coded; // by slot
        private int registers; // how many have a value so far

        public EntropyProgram(ModelReader r)
        {
            Shapes = r.List(Schema.MaxCount, () => ((FieldKind)r.Number(byte.MaxValue), r.Number(4)));
            int[] constants = r.List(MaxCount, r.Signed);
            (coded, registers) = (new bool[Shapes.Sum(shape => shape.Width)], Inputs + constants.Length);
            Tables = r.List(MaxCount, () => ReadTable(r));
            Ops = r.List(MaxCount, () => ReadOp(r));
            Require(registers <= MaxCount, "it has too many registers");
            Require(!coded.Contains(false), "a number is never coded");
            (Trees, Registers) = (trees.ToArray(), new int[registers + PastValues]);
            constants.CopyTo(Registers, Inputs);
        }

        private static int[] ReadTable(ModelReader r)
        {
            r.CountPart();
            int[] sizes = r.List(MaxSymbols, () => r.Number(byte.MaxValue)).Select(root => root * root).ToArray();
            int rest = RangeDecoder.Total - sizes.Sum();
            Require(sizes.Length >= 2 && rest > 0 && sizes.Count(size => size == 0) == 1, "a table's frequencies do not add up");
            var starts = new int[sizes.Length + 1];
            for (int i = 0; i < sizes.Length; i++)
            {
                starts[i + 1] = starts[i] + (sizes[i] == 0 ? rest : sizes[i]);
            }
            return starts;
        }

        private Op ReadOp(ModelReader r)
        {
            var op = new Op { Code = (Opcode)r.Number((int)Opcode.Code), K = r.Number(byte.MaxValue), J = r.Number(byte.MaxValue), Out = registers };
            (op.A, op.B, op.C, op.D) = (ReadRegister(r), ReadRegister(r), ReadRegister(r), ReadRegister(r));
            (bool inRange, int results) = op.Code switch
            {
                Opcode.Mix => (op.K < 32, 2),
                Opcode.Curve => (op.B + CurvePoints <= registers, 1),
                Opcode.Flip => (Uncoded(op.K), 0),
                Opcode.Swap => (Uncoded(op.K) && Uncoded(op.J), 0),
                Opcode.Past => (op.K < coded.Length && op.J <= PastValues, op.J),
                Opcode.Guess => (true, 3),
                Opcode.Still => (true, 0),
                Opcode.Code => (Uncoded(op.K), 3),
                _ => (true, 1),
            };
            Require(inRange, "an operand is out of range");
            if (op.Code >= Opcode.Guess)
            {
                op.Root = ReadTree(r, op.Code == Opcode.Guess, 0);
            }
            if (op.Code == Opcode.Code)
            {
                coded[op.K] = true;
            }
            registers += results;
            return op;
        }

        private bool Uncoded(int slot) => slot < coded.Length && !coded[slot];

        private int ReadRegister(ModelReader r) => r.Number(Math.Min(registers, MaxCount) - 1);

        private int ReadTree(ModelReader r, bool hasRules, int depth)
        {
            r.CountPart();
            Require(depth <= MaxDepth, "a tree is too deep");
            int head = r.Number(2 * MaxCount - 1), at = trees.Count;
            if (head % 2 == 1)
            {
                Require(head / 2 < registers, "it reads a register that has no value yet");
                trees.AddRange(new[] { head / 2, r.Signed(), 0, 0 });
                trees[at + 2] = ReadTree(r, hasRules, depth + 1);
                trees[at + 3] = ReadTree(r, hasRules, depth + 1);
                return at;
            }
            if (!hasRules)
            {
                Require(head / 2 < Tables.Length, "it names a table that is missing");
                return ~(head / 2);
            }
            ReadRule(r);
            ReadRule(r);
            return ~at;
        }

        private void ReadRule(ModelReader r)
        {
            trees.Add(r.Signed());
            trees.Add(r.Number(MaxTerms));
            for (int terms = trees[^1]; terms > 0; terms--)
            {
                trees.Add(ReadRegister(r));
                trees.Add(r.Signed());
                Require(trees[^1] is >= -MaxWeight and <= MaxWeight, "a weight is too large");
            }
        }
    }
}
