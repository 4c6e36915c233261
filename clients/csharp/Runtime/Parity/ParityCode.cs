#nullable enable
namespace Mlreckon
{
    /// <summary>
    /// What a packet's parity is made of. A body is dealt into parts, a byte to each in turn, and counts as zeros
    /// past its end. A parity is a weighted sum of the parts of the packets just before its own.
    /// </summary>
    internal readonly struct ParityCode
    {
        public const int MaxParts = 4, MaxSpan = 14;
        /// <summary>How many packets after a lost one may help to rebuild it.</summary>
        public const int Horizon = 16;

        private static readonly (int Parts, int Span)[] Shapes = { (0, 0), (2, 2), (2, 5), (3, 3), (3, 7), (3, MaxSpan), (4, 4), (4, 9) };

        public readonly int Parts; // 0 for no parity
        public readonly int Span; // the packets that it covers

        public ParityCode(int code) => (Parts, Span) = Shapes[code];

        /// <summary>Returns the weight of one part of the packet that is some way before the parity's. They form a Cauchy matrix.</summary>
        public static byte Weight(int back, int part) => Galois.Inverse((byte)(back ^ (32 + part)));
    }
}
