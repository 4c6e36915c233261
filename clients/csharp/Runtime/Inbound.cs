#nullable enable
using System;
using System.Buffers.Binary;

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
        /// <summary>How many packets behind the newest another may be and still count.</summary>
        public const int Window = 1024;
        private const double LossKeep = 1 - 1.0 / 256;

        private readonly bool[] seen = new bool[Window];
        private long newestTime, newestArrival;
        private long oldest, lastAcked, ackedBefore; // the oldest packet since the last ack, and the newest at the last two
        private double expected, arrived;

        // The first hello that was turned away since the last packet that was not.
        private bool refusing;
        private long refusedAt;
        private ushort refusedNumber;

        public bool Started { get; private set; }
        public bool OwesAck { get; private set; }
        public ushort Id { get; private set; }
        public long Newest { get; private set; }
        public SenderClock Clock { get; private set; } = new SenderClock();
        public double Loss => Math.Max(expected - arrived, 0) / Math.Max(expected, 1);

        public static int Index(long seq) => (int)(seq & (Window - 1));

        /// <summary>Completes a header's time, and says where its packet stands.</summary>
        public Standing Place(long now, Header h, out long seq)
        {
            seq = h.Number;
            if (!Started)
            {
                return Standing.First;
            }
            if (!h.Hello)
            {
                h.Time = Bits.Unwrap(h.Time / Nanos.Microsecond, newestTime / Nanos.Microsecond, Header.TimeBits) * Nanos.Microsecond;
            }
            seq = Bits.Unwrap(h.Number, Newest, 16);
            if (h.Time > newestTime && seq <= Newest) // time settles the order when the numbers are over half a turn apart
            {
                seq += 1 << 16;
            }
            bool foreign = h.Hello && h.Id != Id, stale = (h.Time < newestTime && seq > Newest) || seq <= Newest - Window;
            if (h.Hello && (foreign || stale) && GivesUp(now, h.Number))
            {
                seq = h.Number;
                return Standing.First;
            }
            return foreign ? Standing.Foreign
                : stale ? Standing.Stale
                : seq > Newest ? Standing.Newest
                : seen[Index(seq)] ? Standing.Repeated : Standing.Late;
        }

        /// <summary>Records a good packet, so that it is acknowledged and sets the clock.</summary>
        public void Accept(long now, Header h, long seq, Standing standing)
        {
            if (standing == Standing.First)
            {
                (Started, OwesAck, Id, Clock, expected, arrived) = (true, false, h.Id, new SenderClock(), 0, 0);
                Newest = lastAcked = ackedBefore = seq - 1;
                Array.Clear(seen, 0, Window);
            }
            if (seq > Newest)
            {
                for (long next = Math.Max(Newest, seq - Window) + 1; next <= seq; next++)
                {
                    (seen[Index(next)], expected, arrived) = (false, expected * LossKeep + 1, arrived * LossKeep);
                }
                (Newest, newestTime, newestArrival) = (seq, h.Time, now);
                Clock.Observe(now, h);
            }
            arrived += standing == Standing.Repeated ? 0 : 1;
            oldest = OwesAck ? Math.Min(oldest, seq) : seq;
            (seen[Index(seq)], OwesAck, refusing) = (true, true, false);
        }

        /// <summary>Returns in bit i whether the packet i+1 before seq has arrived.</summary>
        public ulong Before(long seq, int count)
        {
            ulong mask = 0;
            for (int i = 0; i < count; i++)
            {
                mask |= seen[Index(seq - 1 - i)] ? 1UL << i : 0;
            }
            return mask;
        }

        /// <summary>Covers at least 16 packets, and all that the ack before was for, so that one lost ack costs nothing.</summary>
        public int WriteAck(Span<byte> buffer, long now)
        {
            BinaryPrimitives.WriteUInt16LittleEndian(buffer, (ushort)Newest);
            buffer[2] = 1; // the version
            buffer[3] = (byte)((Math.Clamp(now - newestArrival, 0, 255 * Nanos.Millisecond) + Nanos.Millisecond / 2) / Nanos.Millisecond);
            long depth = Math.Clamp(Newest - Math.Min(ackedBefore, oldest), 16, Window - 40);
            int size = 4;
            for (long seq = Newest; seq > Newest - depth; seq -= 8)
            {
                buffer[size++] = (byte)Before(seq, 8);
            }
            (OwesAck, ackedBefore, lastAcked) = (false, lastAcked, Newest);
            return size;
        }

        // If later and later hellos are all that came for a second, this end's own state is at fault.
        private bool GivesUp(long now, ushort number)
        {
            if (!refusing || (short)(number - refusedNumber) < 0)
            {
                (refusing, refusedAt, refusedNumber) = (true, now, number);
            }
            return number != refusedNumber && now - refusedAt >= Nanos.Second;
        }
    }
}
