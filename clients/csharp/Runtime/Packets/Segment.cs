#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>The reliable streams inside the packets. None waits for another.</summary>
    internal enum StreamKind { Schema, Model, Messages }

    /// <summary>Some bytes of a stream.</summary>
    internal struct Segment
    {
        private const int HeadSize = 3, StreamMask = 3, LastFlag = 1 << 2, OffsetShift = 3;

        public StreamKind Stream;
        public bool Last; // in its packet
        public byte Transfer; // counts the models that were started, and wraps
        public int Offset; // only its lowest bits
        public ArraySegment<byte> Data;

        /// <summary>Takes a segment from the start of some bytes, and reports false if there is none.</summary>
        public static bool Cut(ref ArraySegment<byte> rest, out Segment s)
        {
            s = default;
            if (rest.Count <= HeadSize)
            {
                return false;
            }
            int head = rest[0] | (rest[1] << 8) | (rest[2] << 16);
            s.Stream = (StreamKind)(head & StreamMask);
            s.Last = (head & LastFlag) != 0;
            s.Offset = head >> OffsetShift;
            rest = rest.Slice(HeadSize);
            if (s.Stream == StreamKind.Model)
            {
                s.Transfer = rest[0];
                rest = rest.Slice(1);
            }
            if (!Bits.CutSize(ref rest, Receiver.MaxPacket, out int size) || size > rest.Count || s.Stream > StreamKind.Messages)
            {
                return false;
            }
            s.Data = rest.Slice(0, size);
            rest = rest.Slice(size);
            return true;
        }
    }
}
