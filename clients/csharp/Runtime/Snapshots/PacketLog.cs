#nullable enable
namespace Mlreckon
{
    /// <summary>A packet that was decoded.</summary>
    internal struct Logged
    {
        public long Seq;
        public bool Decoded;
        public bool All; // it covered every slot
        public Stamp Stamp;
        public long ListedBy; // the last packet that named it as a base
    }

    /// <summary>Remembers the packets that were decoded within the window.</summary>
    internal sealed class PacketLog
    {
        private Logged[] ring = new Logged[128]; // its length is a power of two

        /// <summary>The place of a packet, which may hold another.</summary>
        public ref Logged this[long seq] => ref ring[seq & (ring.Length - 1)];

        public bool Has(long seq) => this[seq].Decoded && this[seq].Seq == seq;

        /// <summary>Notes a packet. The log grows if it would otherwise lose one that is within the window of the newest tick.</summary>
        public void Add(long seq, Stamp stamp, bool all, uint newestTick)
        {
            while (ring.Length < 2 * Header.MaxReach && this[seq].Decoded && newestTick - this[seq].Stamp.Tick < Timeline.Window)
            {
                Grow();
            }
            this[seq] = new Logged { Seq = seq, Decoded = true, All = all, Stamp = stamp };
        }

        private void Grow()
        {
            Logged[] old = ring;
            ring = new Logged[2 * old.Length];
            foreach (Logged packet in old)
            {
                if (packet.Decoded)
                {
                    this[packet.Seq] = packet;
                }
            }
        }
    }
}
