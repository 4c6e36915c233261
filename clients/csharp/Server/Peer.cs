#nullable enable
using System;
using System.Runtime.InteropServices;
using static Mlreckon.Server.Native;

namespace Mlreckon.Server
{
    /// <summary>A sender's side of one receiver. Its times are on the clock of the ticks.</summary>
    public sealed class Peer : IDisposable
    {
        private static readonly int StatsSize = Marshal.SizeOf<PeerStats>();

        private readonly ulong sender, handle;

        internal Peer(ulong sender, ulong handle)
        {
            this.sender = sender;
            this.handle = handle;
        }

        /// <summary>
        /// Writes a packet of at most budget bytes, and returns its size. After each tick, call it until that is 0.
        /// The buffer needs room for the MTU.
        /// </summary>
        public int WritePacket(Span<byte> buffer, int budget = int.MaxValue)
        {
            var left = new Budget { Peer = handle, Bytes = budget };
            int next = 0;
            Check(mlr_sender_packets(sender, ref left, 1, ref next, ref Start<byte>(buffer), buffer.Length, out Packet packet, 1, out int count));
            return count > 0 ? packet.Size : 0;
        }

        /// <summary>Takes in what <see cref="Receiver.WriteAck"/> wrote. It reports false for bytes that are no ack, which change nothing.</summary>
        public bool Ack(TimeSpan now, ReadOnlySpan<byte> ack)
        {
            int status = mlr_sender_acks(sender, new Ack { Peer = handle, Arrived = Micros(now), Size = ack.Length }, 1, Start(ack), ack.Length);
            return Succeeded(status, unless: BadPacket);
        }

        /// <summary>Like <see cref="Ack"/>, for a game with acks of its own. A packet's sequence is its first two bytes, lowest first.</summary>
        public void Delivered(TimeSpan now, ushort sequence) =>
            Check(mlr_sender_delivered(sender, new Delivery { Peer = handle, Learned = Micros(now), Sequence = sequence }, 1));

        /// <summary>Gives the round trip that the game's transport measures, in place of the peer's own estimate.</summary>
        public void SetRoundTrip(TimeSpan roundTrip) => Check(mlr_peer_set_round_trip(handle, Micros(roundTrip)));

        /// <summary>Says that the receiver holds the model with this id. Acks say so too, so only a peer without them needs this.</summary>
        public void SetClientModel(uint id) => Check(mlr_peer_set_client_model(handle, id));

        /// <summary>Limits the peer to the entities within the interest radius of its own, which it is not sent.</summary>
        public void Follow(ulong id) => Check(mlr_peer_follow(handle, id));

        /// <summary>Limits the peer to these entities, which need not have spawned yet.</summary>
        public void SetRelevant(ReadOnlySpan<ulong> ids) => Check(mlr_peer_set_relevant(handle, Start(ids), ids.Length));

        /// <summary>
        /// Says which entities are the peer's, in place of any earlier list. It is always sent those, before any others,
        /// and with the fields that are for the owner only. They need not have spawned yet.
        /// </summary>
        public void Own(params ulong[] ids) => Check(mlr_peer_own(handle, Start<ulong>(ids), ids.Length));

        /// <summary>
        /// Queues a copy of a message of up to 16 KiB, which goes with the next snapshot. Messages arrive once and in order,
        /// through <see cref="Receiver.Events"/>. It reports false, and sends nothing, if the peer would have over 256 KiB to acknowledge.
        /// </summary>
        public bool Send(ReadOnlySpan<byte> message) => Succeeded(mlr_peer_send(handle, Start(message), message.Length), unless: Backlog);

        /// <summary>
        /// For lag compensation, gives an entity exactly as the receiver drew it in a view, with as many of its values as
        /// fit. It reports false if it was not drawn, or the view is over 64 snapshots old.
        /// </summary>
        public bool Rewind(View view, ulong id, out Entity entity, Span<double> values = default)
        {
            Span<byte> bytes = stackalloc byte[View.Size];
            Span<double> all = stackalloc double[MaxValues];
            view.Write(bytes);
            entity = default;
            Check(mlr_peer_rewind(handle, bytes[0], id, 1, out entity, ref all[0], all.Length, out int drawn));
            all[..Math.Min(values.Length, all.Length)].CopyTo(values);
            return drawn > 0;
        }

        /// <summary>Returns the figures for a dashboard.</summary>
        public PeerStats Stats()
        {
            var stats = new PeerStats(StatsSize);
            Check(mlr_peer_dashboard(handle, ref stats));
            return stats;
        }

        /// <summary>Leaves the sender.</summary>
        public void Dispose() => Free(handle);
    }

    /// <summary>A peer's totals since it joined, and the present state of its link.</summary>
    [StructLayout(LayoutKind.Sequential)] // as mlr_peer_figures
    public readonly struct PeerStats
    {
        private readonly int size, backlog;
        private readonly long packets, updates, payload, bytes, roundTrip;
        private readonly double loss, overDelta;
        private readonly long modelBytes, missedMessages;

        internal PeerStats(int size) : this() => this.size = size;

        /// <summary>The packets written.</summary>
        public long Packets => packets;
        /// <summary>The entities in them.</summary>
        public long Updates => updates;
        /// <summary>The bytes of those entities, of parity and of messages.</summary>
        public long Payload => payload;
        /// <summary>The payload, the packets' headers, and any schema or model.</summary>
        public long Bytes => bytes;
        /// <summary>The part of those bytes that models have taken.</summary>
        public long ModelBytes => modelBytes;
        /// <summary>The broadcasts that found it with no room.</summary>
        public long MissedMessages => missedMessages;
        /// <summary>The round trip.</summary>
        public TimeSpan RoundTrip => TimeSpan.FromTicks(10 * roundTrip);
        /// <summary>The entities that wait to be sent.</summary>
        public long Backlog => backlog;
        /// <summary>The share of recent packets that were not acknowledged in time.</summary>
        public double Loss => loss;
        /// <summary>The recent payload over what delta would have taken. A stale model brings it near 1.</summary>
        public double OverDelta => overDelta;
    }
}
