#nullable enable
using System;
using System.Buffers.Binary;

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

        private readonly long fixedDelay;
        private readonly Inbound connection = new Inbound();
        private readonly Header header = new Header();
        private readonly Download schemaFile = new Download(), modelFile = new Download();
        private readonly (long Seq, uint Tick, int From, int To)[] log = new (long, uint, int, int)[Inbound.Window];
        private EntropyModel? model, previousModel; // the second decodes the packets that were on their way
        private ViewClock clock;
        private long heard;
        private ReceiverStats totals;

        /// <summary>Makes a receiver for one connection.</summary>
        /// <param name="viewDelay">How far behind the arriving snapshots to draw. By default that adapts to jitter and loss.</param>
        public Receiver(TimeSpan viewDelay = default) => fixedDelay = Nanos.Of(viewDelay);

        internal Decoder Decoder { get; } = new Decoder();

        internal Tracks? Tracks { get; private set; } // null until the schema has arrived

        /// <summary>Takes in a model's client file, so that the sender need not send it, and returns the model's id.</summary>
        /// <exception cref="FormatException">The file is damaged, or of a newer version.</exception>
        public uint AddModel(ReadOnlySpan<byte> file)
        {
            var added = new EntropyModel(file);
            if (added.Hash != model?.Hash)
            {
                (model, previousModel) = (added, model);
            }
            return added.Hash;
        }

        /// <summary>Writes the bytes to send back, and returns their count: 0 if no packet has arrived since the last call. Call it on every frame.</summary>
        /// <exception cref="ArgumentException">The buffer has room for less than <see cref="MaxAck"/>.</exception>
        public int WriteAck(TimeSpan now, Span<byte> buffer)
        {
            if (buffer.Length < MaxAck)
            {
                throw new ArgumentException($"an ack needs room for {MaxAck} bytes", nameof(buffer));
            }
            if (!connection.OwesAck)
            {
                return 0;
            }
            int size = connection.WriteAck(buffer, Nanos.Of(now));
            BinaryPrimitives.WriteUInt32LittleEndian(buffer[size..], model?.Hash ?? 0);
            return size + sizeof(uint);
        }

        /// <summary>Takes in a packet that arrived at now. Packets may be lost, repeated or out of order.</summary>
        public PacketError Apply(TimeSpan now, ReadOnlySpan<byte> packet)
        {
            Decoder.Entries.Clear();
            PacketError error = packet.Length is < 3 or > MaxPacket ? PacketError.Malformed
                : (Bits.ByteAt(packet, 2) & 7) != Header.Version ? PacketError.OtherVersion
                : Take(Nanos.Of(now), packet);
            if (error == PacketError.None)
            {
                totals.Packets++;
                totals.Bytes += packet.Length;
            }
            return error;
        }

        private PacketError Take(long now, ReadOnlySpan<byte> packet)
        {
            var r = new BitReader(packet);
            header.Read(ref r);
            if (r.Broken)
            {
                return PacketError.Malformed;
            }
            if (!header.Hello && !connection.Started)
            {
                return PacketError.NoFormat;
            }
            if (!header.IsFile && Tracks == null)
            {
                return PacketError.None; // it overtook the schema, and nothing will build on it
            }
            PacketError error = Verify(Header.KeyOf(packet) ^ (header.Hello ? header.Id : connection.Id), out EntropyModel? named);
            if (error != PacketError.None)
            {
                return error;
            }
            Standing standing = connection.Place(now, header, out long seq);
            switch (standing)
            {
                case Standing.Foreign:
                    return PacketError.OtherConnection;
                case Standing.Stale:
                    return PacketError.None;
                case Standing.Repeated:
                    connection.Accept(now, header, seq, standing);
                    return PacketError.None;
                case Standing.First when Tracks != null:
                    StartAfresh(Tracks.Schema);
                    break;
                default:
                    break;
            }
            return header.IsFile ? TakeFile(now, seq, standing, r.Rest) : TakeSnapshot(now, seq, standing, r.Rest, Tracks!, named);
        }

        // What is left of a packet's key is the hashes of the files that it needs.
        private PacketError Verify(uint key, out EntropyModel? named)
        {
            named = null;
            key ^= header.IsFile ? 0 : Tracks!.Schema.Hash;
            if (header.Kind != PacketKind.Entropy)
            {
                return key == 0 ? PacketError.None : PacketError.Malformed;
            }
            named = key == model?.Hash ? model : key == previousModel?.Hash ? previousModel : null;
            return named == null ? PacketError.Malformed : named.Fits(Tracks!.Schema) ? PacketError.None : PacketError.BadFile;
        }

        private void StartAfresh(Schema schema)
        {
            (Tracks, clock) = (new Tracks(schema), default);
            Array.Clear(log, 0, log.Length);
        }

        private PacketError TakeFile(long now, long seq, Standing standing, ReadOnlySpan<byte> body)
        {
            Download file = header.Kind == PacketKind.Model ? modelFile : schemaFile;
            try
            {
                switch (file.Add(body, standing <= Standing.Newest))
                {
                    case Download.Progress.Malformed:
                        return PacketError.Malformed;
                    case Download.Progress.EarlierFile:
                        return PacketError.None;
                    case Download.Progress.Completed when file == modelFile:
                        AddModel(file.Data);
                        break;
                    case Download.Progress.Completed:
                        StartAfresh(new Schema(file.Data));
                        break;
                    default:
                        break;
                }
            }
            catch (FormatException)
            {
                return PacketError.BadFile;
            }
            connection.Accept(now, header, seq, standing);
            log[Inbound.Index(seq)] = (seq, 0, 0, 0);
            return PacketError.None;
        }

        private PacketError TakeSnapshot(long now, long seq, Standing standing, ReadOnlySpan<byte> body, Tracks tracks, EntropyModel? named)
        {
            (Header h, Timeline line) = (header, tracks.Line);
            if (!h.Hello)
            {
                h.Tick = (uint)Bits.Unwrap(h.Tick, line.Tick, Header.TickBits);
            }
            int ahead = line.Known == 0 ? Timeline.Window : Math.Min((int)(h.Tick - line.Tick), Timeline.Window);
            if (FindBases(seq, ahead) is PacketError unusable)
            {
                return unusable;
            }
            if (!Decoder.Decode(h, body, tracks, named, ahead))
            {
                return PacketError.Malformed;
            }
            connection.Accept(now, h, seq, standing);
            (log[Inbound.Index(seq)], heard) = ((seq, h.Tick, h.From, h.To), now);
            totals.OverDelta = h.OverDelta > 0 ? h.OverDelta / 128.0 : totals.OverDelta;
            if (ahead > 0)
            {
                totals.Stalls += clock.Started && clock.Time(now) > line.Time(0) ? 1 : 0;
                tracks.Advance(h.Tick, ahead);
            }
            int waited = tracks.Commit(h, Decoder);
            long arriving = connection.Clock.Arriving(now);
            if (waited > 0 && clock.Started)
            {
                clock.Adapt(now, arriving - line.Time(waited), tracks.Schema.Period, ahead > 0);
            }
            clock.Steer(now, arriving, line.Time(0), fixedDelay, tracks.Schema);
            return PacketError.None;
        }

        // Looks up the packets that the header lists. Returns null if this one can be decoded, and None if it only comes too late.
        private PacketError? FindBases(long seq, int ahead)
        {
            Decoder.Bases.Clear();
            foreach ((int skipped, int used) in header.Runs)
            {
                seq -= skipped;
                for (int i = 0; i < used; i++)
                {
                    (long logged, uint tick, int from, int to) = log[Inbound.Index(--seq)];
                    int age = (int)(header.Tick - tick);
                    if (logged != seq)
                    {
                        return logged > seq ? PacketError.None : PacketError.NoBase;
                    }
                    if (from == to)
                    {
                        continue;
                    }
                    if (age is < 1 or > Timeline.MaxAge)
                    {
                        return PacketError.Malformed;
                    }
                    if (age - ahead >= Timeline.Window)
                    {
                        return PacketError.None;
                    }
                    Decoder.Bases.Add((age, from, to));
                }
            }
            return ahead > -Timeline.Window ? (PacketError?)null : PacketError.None;
        }
    }
}
