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
        private const int MaxDepth = 32, MaxWeight = 1 << 17, CurvePoints = 65;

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
        private readonly bool[] coded; // by cell
        private int registers; // how many have a value so far

        public EntropyProgram(ModelReader r)
        {
            r.StartProgram();
            Shapes = r.List(Schema.MaxCount, () => ((FieldKind)r.Count(byte.MaxValue), r.Count(4)));
            coded = new bool[Shapes.Sum(shape => shape.Width)];
            int[] constants = r.Constants();
            registers = Inputs + constants.Length;
            Tables = r.List(MaxCount, () => ReadTable(r));
            Ops = r.List(MaxCount, () => ReadOp(r));
            Require(registers <= MaxCount, "it has too many registers");
            Require(!coded.Contains(false), "a number is never coded");
            Trees = trees.ToArray();
            Registers = new int[registers + PastValues];
            constants.CopyTo(Registers, Inputs);
        }

        private static int[] ReadTable(ModelReader r)
        {
            r.CountPart();
            int[] sizes = r.Table().Select(root => root * root).ToArray();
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
            Op op = r.Op(registers);
            op.Out = registers;
            RequireSet(Math.Max(Math.Max(op.A, op.B), Math.Max(op.C, op.D)));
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

        private bool Uncoded(int cell) => cell < coded.Length && !coded[cell];

        private void RequireSet(int register) => Require(register < registers, "it reads a register that has no value yet");

        private int ReadTree(ModelReader r, bool hasRules, int depth)
        {
            r.CountPart();
            Require(depth <= MaxDepth, "a tree is too deep");
            Node node = r.Node(hasRules, registers);
            int at = trees.Count;
            if (node.IsQuestion)
            {
                RequireSet(node.Input);
                trees.AddRange(new[] { node.Input, node.Threshold, 0, 0 });
                trees[at + 2] = ReadTree(r, hasRules, depth + 1);
                trees[at + 3] = ReadTree(r, hasRules, depth + 1);
                return at;
            }
            if (!hasRules)
            {
                Require(node.Table < Tables.Length, "it names a table that is missing");
                return ~node.Table;
            }
            ReadRule(r, 0);
            ReadRule(r, 1);
            return ~at;
        }

        private void ReadRule(ModelReader r, int rule)
        {
            (int bias, int terms) = r.Rule(rule);
            trees.Add(bias);
            trees.Add(terms);
            for (; terms > 0; terms--)
            {
                (int input, long weight) = r.Term(rule, registers);
                RequireSet(input);
                Require(weight is >= -MaxWeight and <= MaxWeight, "a weight is too large");
                trees.Add(input);
                trees.Add((int)weight);
            }
        }
    }
}
