#nullable enable
namespace Mlreckon
{
    /// <summary>
    /// Sums up what a body decodes to. A short checksum lets one damaged packet in 65,536 through,
    /// and later packets build on it. The next digest shows that.
    /// </summary>
    internal struct Digest
    {
        private const uint Golden = 0x9E3779B1;

        private uint sum;

        /// <summary>Takes in one entity of the packet. The order does not matter.</summary>
        public void Add(ulong id, int[] numbers, int at, int width)
        {
            uint hash = Scramble((uint)id ^ (uint)(id >> 32));
            for (int i = at; i < at + width; i++)
            {
                hash = Scramble(hash + (uint)numbers[i]);
            }
            sum += hash;
        }

        /// <summary>Returns what the header of a packet with this stamp carries.</summary>
        public readonly byte Finish(Stamp stamp) => (byte)(Scramble(Scramble(sum + stamp.Tick) + (uint)(stamp.Time / Nanos.Microsecond)) >> 24);

        private static uint Scramble(uint v)
        {
            v *= Golden;
            return v ^ (v >> 15);
        }
    }
}
