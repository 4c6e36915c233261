#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Reads a model of version 1, whose every number is a varint.</summary>
    internal sealed class ModelReaderV1 : ModelReader
    {
        private ArraySegment<byte> rest;

        public ModelReaderV1(ArraySegment<byte> afterVersion) => rest = afterVersion;

        public override bool HasSpareBytes => rest.Count > 0;

        public override int Count(int limit) => (int)CutVarint(ref rest, (uint)limit);

        public override int[] Constants() => List(MaxCount, Signed);

        public override int[] Table() => List(MaxSymbols, Small);

        public override Op Op(int result) =>
            new Op { Code = (Opcode)Count((int)Opcode.Code), K = Small(), J = Small(), A = Register(), B = Register(), C = Register(), D = Register() };

        // A question is an odd number, and a leaf an even one.
        public override Node Node(bool hasRules, int result)
        {
            int head = Count(2 * MaxCount - 1);
            return head % 2 == 1 ? new Node { IsQuestion = true, Input = head / 2, Threshold = Signed() } : new Node { Table = head / 2 };
        }

        public override (int Bias, int Terms) Rule(int rule) => (Signed(), Count(MaxTerms));

        public override (int Input, long Weight) Term(int rule, int result) => (Register(), Signed());

        private int Small() => Count(byte.MaxValue);

        private int Register() => Count(MaxCount - 1);

        private int Signed() => (int)Bits.Unzigzag(CutVarint(ref rest, uint.MaxValue));
    }
}
