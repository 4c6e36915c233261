#nullable enable
namespace Mlreckon
{
    /// <summary>Arithmetic in GF(256), where addition is XOR.</summary>
    internal static class Galois
    {
        private const int Polynomial = 0x11D;
        private static readonly byte[] Inverses = new byte[256];
        private static readonly byte[][] Products = new byte[256][];

        static Galois()
        {
            for (int a = 0; a < 256; a++)
            {
                byte[] times = Products[a] = new byte[256];
                for (int b = 1; b < 256; b++)
                {
                    // a times b is twice a times half of b, plus a if b is odd.
                    int twice = times[b / 2] << 1;
                    times[b] = (byte)((twice > 255 ? twice ^ Polynomial : twice) ^ (a * (b % 2)));
                    if (times[b] == 1)
                    {
                        Inverses[a] = (byte)b;
                    }
                }
            }
        }

        /// <summary>Returns a factor's product with each byte.</summary>
        public static byte[] Times(byte factor) => Products[factor];

        public static byte Inverse(byte a) => Inverses[a];
    }
}
