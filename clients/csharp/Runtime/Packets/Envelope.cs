#nullable enable
using System;
using System.Buffers.Binary;

namespace Mlreckon
{
    /// <summary>The parts of the packet in hand, which can be found as soon as it arrives. Its body may have to wait.</summary>
    internal sealed class Envelope
    {
        /// <summary>The format's version, as a hello gives it. Other packets have a number from 4 to 7 in its place.</summary>
        public const int Version = 3;
        public const int FlagsAt = 2;

        // The bits of the flags.
        private const int VersionMask = 7, NotHello = 1 << 2, HelloLanes = 1 << 3, HelloUnchecked = 1 << 4;
        private const int ProtectedFlag = 1 << 0, BareLanes = 1 << 1, CodeShift = 5;
        private const int BareBits = 3; // where the body starts in the flags, if the packet is neither protected nor has lanes

        // How a protected packet gives the size of its parity. Lower forms count from the least that the packet's own size suggests.
        private const int SizeFollows = 6, SizeAndLanesFollow = 7, SizeBelowSuggestion = 2;

        public ushort Number, Id;
        public bool Hello; // a receiver can start from it
        public bool Unchecked; // the transport checks integrity, so only hellos have a checksum
        public bool Protected; // the parity of later packets covers the body
        public ParityCode Code;
        public ArraySegment<byte> Lanes, Parity, Body;
        public int Lead; // how many bits of the body's first byte are the envelope's

        public static int VersionOf(ArraySegment<byte> packet) => packet[FlagsAt] & VersionMask;

        public static bool IsHello(ArraySegment<byte> packet) => VersionOf(packet) == Version;

        /// <summary>Checks a packet of this format, given what its connection's hello said. The parts stay in its memory.</summary>
        public bool Open(ArraySegment<byte> packet, ushort id, bool isUnchecked)
        {
            int flags = packet[FlagsAt];
            int form = ((flags >> 1) & 1) | (((flags >> 3) & 3) << 1); // its three bits lie on either side of NotHello
            Number = BinaryPrimitives.ReadUInt16LittleEndian(packet);
            Hello = IsHello(packet);
            Protected = !Hello && (flags & ProtectedFlag) != 0;
            Code = new ParityCode(Protected ? flags >> CodeShift : 0);
            Unchecked = Hello ? (flags & HelloUnchecked) != 0 : isUnchecked;
            bool hasLanes = Protected ? form == SizeAndLanesFollow : (flags & (Hello ? HelloLanes : BareLanes)) != 0;
            Lead = Hello || Protected || hasLanes ? 0 : BareBits;

            // The checksum is longer where damage that went unseen would last.
            int sumSize = Hello ? 4 : Unchecked ? 0 : hasLanes ? 4 : 2;
            int start = FlagsAt + (Hello ? 3 : Lead == 0 ? 1 : 0), end = packet.Count - sumSize;
            if (end <= start)
            {
                return false;
            }
            Id = Hello ? BinaryPrimitives.ReadUInt16LittleEndian(packet.Slice(FlagsAt + 1)) : id;
            return (sumSize == 0 || Verify(packet, end)) && Split(packet.Slice(start, end - start), form, hasLanes);
        }

        private bool Verify(ArraySegment<byte> packet, int end)
        {
            uint sum = Crc32.Of(packet.Slice(0, end)) ^ Id;
            for (int i = end; i < packet.Count; i++, sum >>= 8)
            {
                if (packet[i] != (byte)sum)
                {
                    return false;
                }
            }
            return true;
        }

        // Divides what lies between the flags and the checksum.
        private bool Split(ArraySegment<byte> rest, int form, bool hasLanes)
        {
            int size = Code.Parts == 0 ? 0 : rest.Count / (Code.Parts + 1) - SizeBelowSuggestion + form;
            if (Protected && form >= SizeFollows && !Bits.CutSize(ref rest, Receiver.MaxPacket, out size))
            {
                return false;
            }
            ArraySegment<byte> lanes = rest;
            for (bool more = hasLanes; more;)
            {
                if (!Segment.Cut(ref rest, out Segment segment))
                {
                    return false;
                }
                more = !segment.Last;
            }
            if (size < 0 || size >= rest.Count)
            {
                return false;
            }
            Lanes = lanes.Slice(0, lanes.Count - rest.Count);
            Parity = rest.Slice(0, size);
            Body = rest.Slice(size);
            return true;
        }
    }
}
