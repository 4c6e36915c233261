#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>
    /// Reads the parts of a model, in one version's codes, and throws at the first thing wrong. Where a part
    /// names a register, result is the first register that the op at hand fills.
    /// </summary>
    internal abstract class ModelReader
    {
        public const string CutShort = "it is cut short", OutOfRange = "a number is out of range";
        /// <summary>The most registers, ops and tables in a program.</summary>
        public const int MaxCount = 1 << 13;
        protected const int MaxSymbols = 242, MaxTerms = 16, LongestVarint = 5;
        private const int MaxParts = 1 << 18; // tables, questions and leaves, each of which takes far more memory than bytes

        private int parts;

        public abstract bool HasSpareBytes { get; }

        public static void Require(bool holds, string otherwise)
        {
            if (!holds)
            {
                throw new FormatException("entropy model: " + otherwise);
            }
        }

        public void CountPart() => Require(++parts <= MaxParts, "it has too many tables and leaves");

        public T[] List<T>(int limit, Func<T> read)
        {
            var list = new T[Count(limit)];
            for (int i = 0; i < list.Length; i++)
            {
                list[i] = read();
            }
            return list;
        }

        public virtual void StartProgram() { }

        public abstract int Count(int limit);

        public abstract int[] Constants();

        /// <summary>Reads the square root of each symbol's frequency. One is 0, and that symbol has what the others leave.</summary>
        public abstract int[] Table();

        /// <summary>Reads an op up to its tree.</summary>
        public abstract Op Op(int result);

        public abstract Node Node(bool hasRules, int result);

        /// <summary>Reads the start of a leaf's rule 0, which is the guess, or 1, which is its scale.</summary>
        public abstract (int Bias, int Terms) Rule(int rule);

        public abstract (int Input, long Weight) Term(int rule, int result);

        protected static uint CutVarint(ref ArraySegment<byte> rest, uint limit)
        {
            bool found = Bits.CutVarint(ref rest, LongestVarint, out ulong v);
            Require(found || rest.Count >= LongestVarint, CutShort);
            Require(found && v <= limit, OutOfRange);
            return (uint)v;
        }
    }

    /// <summary>A question of a tree, or else a leaf.</summary>
    internal struct Node
    {
        public bool IsQuestion;
        public int Input, Threshold;
        public int Table; // of a leaf that has no rules
    }
}
