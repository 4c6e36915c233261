#nullable enable
using System;
using System.Buffers.Binary;

namespace Mlreckon
{
    /// <summary>What has come in a connection's lanes: its schema, models and messages.</summary>
    internal sealed class Streams
    {
        private const int FileHeader = 4, MaxMessage = 16 << 10, MaxUnread = 16 << 20, LongestVarint = 10;

        private readonly Lane messages = new Lane();
        private Lane? schemaLane = new Lane(), modelLane = new Lane(); // null once the file is whole
        private byte transfer; // that the model's lane is for
        private long messageTime; // of the last one that was read

        /// <summary>Null until it has arrived.</summary>
        public Schema? Schema { get; private set; }

        /// <summary>Takes in the segments of an opened packet.</summary>
        public PacketError Take(ArraySegment<byte> lanes, Models models)
        {
            PacketError error = PacketError.None;
            while (error == PacketError.None && Segment.Cut(ref lanes, out Segment segment))
            {
                error = segment.Stream switch
                {
                    StreamKind.Schema => TakeFile(ref schemaLane, segment, models),
                    StreamKind.Model => TakeModel(segment, models),
                    _ when messages.Ready.Count > MaxUnread => PacketError.Unread,
                    _ => messages.Add(segment) ? PacketError.None : PacketError.Malformed,
                };
            }
            return error;
        }

        /// <summary>Gives the next message, if it is whole and a view time has reached it.</summary>
        public bool NextMessage(long viewTime, out ReceiverEvent message)
        {
            message = default;
            ArraySegment<byte> rest = messages.Ready;
            if (!Bits.CutSize(ref rest, MaxMessage, out int size) || !Bits.CutVarint(ref rest, LongestVarint, out ulong since) || rest.Count < size)
            {
                return false;
            }
            long time = messageTime + Bits.Unzigzag(since) * Nanos.Microsecond;
            if (viewTime == View.Never || time > viewTime)
            {
                return false;
            }
            messageTime = time;
            messages.Consume(messages.Ready.Count - rest.Count + size);
            message = new ReceiverEvent(EventKind.Message, time, 0, 0, rest.Slice(0, size));
            return true;
        }

        private PacketError TakeModel(in Segment segment, Models models)
        {
            int ahead = (sbyte)(segment.Transfer - transfer);
            if (ahead > 0)
            {
                modelLane = new Lane();
                transfer = segment.Transfer;
            }
            return ahead < 0 ? PacketError.None : TakeFile(ref modelLane, segment, models);
        }

        private PacketError TakeFile(ref Lane? lane, in Segment segment, Models models)
        {
            if (lane == null)
            {
                return PacketError.None;
            }
            if (!lane.Add(segment))
            {
                return PacketError.Malformed;
            }
            ArraySegment<byte> ready = lane.Ready;
            if (ready.Count < FileHeader)
            {
                return PacketError.None;
            }
            uint size = BinaryPrimitives.ReadUInt32LittleEndian(ready);
            bool possible = size is > 0 and <= EntropyModel.MaxBytes;
            if (possible && ready.Count < FileHeader + size)
            {
                return PacketError.None;
            }
            PacketError error = possible ? Open(segment.Stream, ready.Slice(FileHeader, (int)size), models) : PacketError.Malformed;
            lane = error == PacketError.None ? null : new Lane();
            return error;
        }

        private PacketError Open(StreamKind stream, ArraySegment<byte> file, Models models)
        {
            try
            {
                if (stream == StreamKind.Schema)
                {
                    Schema = new Schema(file);
                }
                else
                {
                    models.AddDownloaded(new EntropyModel(file));
                }
                return PacketError.None;
            }
            catch (FormatException)
            {
                return PacketError.BadFile;
            }
        }
    }
}
