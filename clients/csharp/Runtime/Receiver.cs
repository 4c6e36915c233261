#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>
    /// Keeps the recent snapshots of one sender, and draws its entities a little in the past. It opens no socket and
    /// reads no clock: every now is a reading of the client's own steady clock, from any origin. It is for one thread
    /// at a time, and makes no garbage once the most entities ever held has stopped growing.
    /// </summary>
    public sealed partial class Receiver
    {
        /// <summary>The size of the largest ack.</summary>
        public const int MaxAck = 132;
        /// <summary>The size of the largest packet.</summary>
        public const int MaxPacket = 1 << 16;

        private readonly long fixedDelay, maxDelay;
        private readonly byte[] copy = new byte[MaxPacket]; // of the packet in hand, as Mono reads an array faster than a span
        private readonly Envelope envelope = new Envelope();
        private readonly BitWriter ack = new BitWriter(MaxAck);
        private readonly Models models = new Models();
        private readonly EventQueue events = new EventQueue();
        private Inbound? connection; // null until a hello has been accepted
        private bool isUnchecked; // packets other than hellos have no checksum
        private Streams streams = new Streams();
        private Chain chain;
        private long packets, bytes;

        /// <summary>Makes a receiver for one connection.</summary>
        /// <param name="viewDelay">How far behind the arriving snapshots to draw, up to 60 of them. By default that adapts to jitter and loss.</param>
        /// <param name="maxViewDelay">A cap on the delay that adapts. A snapshot that comes later than that is extrapolated to.</param>
        public Receiver(TimeSpan viewDelay = default, TimeSpan maxViewDelay = default)
        {
            fixedDelay = Nanos.Of(viewDelay);
            maxDelay = Nanos.Of(maxViewDelay);
            chain = NewChain();
        }

        /// <summary>Is given each body that was decoded, if it is set before the first packet.</summary>
        internal Action<Decoder>? Decoded { get; set; }

        /// <summary>
        /// Takes in a model's client file, so that the sender need not send it, and returns the model's id.
        /// Acks tell the sender of the last eight.
        /// </summary>
        /// <exception cref="FormatException">The file is damaged, or of a newer version.</exception>
        public uint AddModel(ReadOnlySpan<byte> file)
        {
            var model = new EntropyModel(file.ToArray());
            models.AddShipped(model, connected: connection != null);
            return model.Hash;
        }

        /// <summary>Writes the bytes to send back, and returns their count: 0 if no packet has arrived since the last call. Call it on every frame.</summary>
        /// <exception cref="ArgumentException">The buffer has room for less than <see cref="MaxAck"/>.</exception>
        public int WriteAck(TimeSpan now, Span<byte> buffer)
        {
            if (buffer.Length < MaxAck)
            {
                throw new ArgumentException($"an ack needs room for {MaxAck} bytes", nameof(buffer));
            }
            if (connection == null || !connection.OwesAck)
            {
                return 0;
            }
            ack.Clear();
            connection.WriteAck(ack, Nanos.Of(now), models);
            ack.Bytes.AsSpan(0, ack.Size).CopyTo(buffer);
            return ack.Size;
        }

        /// <summary>Takes in a packet that arrived at now. Packets may be lost, repeated or out of order.</summary>
        public PacketError Apply(TimeSpan now, ReadOnlySpan<byte> packet)
        {
            if (packet.Length is <= Envelope.FlagsAt or > MaxPacket)
            {
                return PacketError.Malformed;
            }
            packet.CopyTo(copy);
            PacketError error = Open(new ArraySegment<byte>(copy, 0, packet.Length));
            if (error == PacketError.None)
            {
                error = Place(Nanos.Of(now));
            }
            if (error == PacketError.None)
            {
                packets++;
                bytes += packet.Length;
            }
            return error;
        }

        private PacketError Open(ArraySegment<byte> packet) =>
            Envelope.VersionOf(packet) < Envelope.Version ? PacketError.OtherVersion
            : connection == null && !Envelope.IsHello(packet) ? PacketError.NoFormat
            : envelope.Open(packet, connection?.Id ?? 0, isUnchecked) ? PacketError.None : PacketError.Malformed;

        // Finds how the opened packet stands to those before it, and takes it if it is news.
        private PacketError Place(long now)
        {
            if (connection == null)
            {
                return Restart(now);
            }
            switch (connection.Place(now, envelope, out long seq))
            {
                case Standing.Foreign:
                    return PacketError.OtherConnection;
                case var _ when chain.OutOfStep:
                    return envelope.Hello ? Restart(now) : PacketError.NoBase;
                case Standing.First:
                    return Restart(now);
                case Standing.Stale:
                    chain.NoteIdle(now);
                    return PacketError.None;
                case Standing.Repeated:
                    chain.NoteIdle(now);
                    connection.Arrive(now, seq);
                    return PacketError.None;
                default:
                    return Take(now, seq, connection);
            }
        }

        // Starts the connection from the hello in hand, or starts it again.
        private PacketError Restart(long now)
        {
            if (connection?.Id != envelope.Id)
            {
                streams = new Streams();
            }
            isUnchecked = envelope.Unchecked;
            chain.World.Slots.ForEach(events.Evict);
            long stalls = chain.Playback.Stalls;
            chain = NewChain();
            chain.Playback.Stalls = stalls;
            return Take(now, envelope.Number, new Inbound(now, envelope));
        }

        private Chain NewChain() => new Chain(streams, models, events, new ViewClock(fixedDelay, maxDelay)) { Decoded = Decoded };

        // Takes the lanes and the body of the opened packet. If it is good, inbound is the connection from then on.
        private PacketError Take(long now, long seq, Inbound inbound)
        {
            PacketError error = streams.Take(envelope.Lanes, models);
            if (error != PacketError.None)
            {
                return error;
            }
            if (streams.Schema != null && fixedDelay > streams.Schema.Ticks(ViewClock.MaxFixedTicks) + Nanos.Millisecond)
            {
                return PacketError.ViewDelayTooLong;
            }
            bool newest = seq > inbound.Newest;
            var body = new Body { Seq = seq, Bytes = envelope.Body, Lead = envelope.Lead, Arrived = now, After = newest ? inbound.Newest : null };
            if (!chain.Offer(now, body, out error))
            {
                return error;
            }
            if (newest)
            {
                models.Greeted = envelope.Hello;
            }
            connection = inbound;
            inbound.Arrive(now, seq);
            chain.Repair(now, seq, envelope, inbound.Newest);
            return PacketError.None;
        }
    }
}
