#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>How a packet relates to those before it.</summary>
    internal enum Standing
    {
        First, // it starts the connection: forget all that came before
        Newest,
        Late,
        Repeated, // acknowledge it again, and do not apply it
        Stale, // too old: drop it
        Foreign, // of another connection
    }

    /// <summary>A receiver's end of a connection: the order of packets, acks and loss. Its sequence numbers never wrap.</summary>
    internal sealed class Inbound
    {
        private const int HeldOrder = 4;
        private const long LongestHeld = 255 * Nanos.Millisecond;
        private const int LeastNamed = 12; // arrived packets in an ack, so that the loss of several acks costs nothing
        // Loss is averaged over about this long, or over this many packets if they take longer.
        private const double LossMemory = 2500 * Nanos.Millisecond, LossMemoryPackets = 8;

        private readonly PacketSet arrivals;
        private long newestArrival;
        private long oldest, lastAcked, ackedBefore; // the oldest packet since the last ack, and the newest at the last two
        private double expected, arrived;

        // The first hello that was turned away since the last packet that was not.
        private bool refusing;
        private long refusedAt;
        private ushort refusedNumber;

        /// <summary>Starts from a hello, which has yet to <see cref="Arrive"/>.</summary>
        public Inbound(long now, Envelope hello)
        {
            Id = hello.Id;
            lastAcked = ackedBefore = hello.Number - 1;
            arrivals = new PacketSet(lastAcked);
            newestArrival = now;
        }

        public ushort Id { get; }
        public bool OwesAck { get; private set; }
        public long Newest => arrivals.Newest;
        public double Loss => Math.Max(expected - arrived, 0) / Math.Max(expected, 1);

        public Standing Place(long now, Envelope packet, out long seq)
        {
            seq = Bits.Unwrap(packet.Number, Newest, 16);
            bool foreign = packet.Id != Id, stale = seq <= Newest - PacketSet.Window;
            return packet.Hello && (foreign || stale) && GivesUp(now, packet.Number) ? Standing.First
                : foreign ? Standing.Foreign
                : stale ? Standing.Stale
                : seq > Newest ? Standing.Newest
                : arrivals.Has(seq) ? Standing.Repeated : Standing.Late;
        }

        /// <summary>Records a packet that is not stale, so that it is acknowledged.</summary>
        public void Arrive(long now, long seq)
        {
            if (seq > Newest)
            {
                Expect(seq - Newest, Math.Max(now - newestArrival, 0));
                newestArrival = now;
            }
            arrived += arrivals.Has(seq) ? 0 : 1;
            arrivals.Add(seq);
            oldest = OwesAck ? Math.Min(oldest, seq) : seq;
            OwesAck = true;
            refusing = false;
        }

        /// <summary>Writes an ack. It covers all that the ack before was for, so that one lost ack costs nothing.</summary>
        public void WriteAck(BitWriter w, long now, Models models)
        {
            long held = Nanos.Round(Math.Clamp(now - newestArrival, 0, LongestHeld), Nanos.Millisecond);
            w.Write((ushort)Newest, 16);
            w.Number((int)(held / Nanos.Millisecond), HeldOrder);
            models.Announce(w);
            arrivals.WriteRuns(w, Math.Min(ackedBefore, oldest), LeastNamed);
            ackedBefore = lastAcked;
            lastAcked = Newest;
            OwesAck = false;
        }

        private void Expect(long packets, long elapsed)
        {
            double keep = Math.Max(LossMemory / (LossMemory + elapsed), 1 - packets / LossMemoryPackets);
            expected = expected * keep + Math.Min(packets, PacketSet.Window);
            arrived *= keep;
        }

        // If later and later hellos are all that came for a second, this end's own state is at fault.
        private bool GivesUp(long now, ushort number)
        {
            if (!refusing || (short)(number - refusedNumber) < 0)
            {
                refusing = true;
                refusedAt = now;
                refusedNumber = number;
            }
            return number != refusedNumber && now - refusedAt >= Nanos.Second;
        }
    }
}
