#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections.Generic;

namespace Mlreckon
{
    internal enum PacketKind { Delta, Entropy, Schema, Model }

    /// <summary>The header of the packet that is being applied.</summary>
    internal sealed class Header
    {
        public const int Version = 2, TimeBits = 29, TickBits = 12;
        private const int MaxSlots = (1 << 19) - 1, MaxRuns = 16, SumAt = 3, SumEnd = 7;

        public ushort Number, Id;
        public bool Hello, HasChanges;
        public PacketKind Kind;
        public long Time; // as read, only its low TimeBits unless Hello
        public long Delay; // one way; negative if left out

        // The rest is in packets of snapshots only.
        public uint Tick; // as read, only its low TickBits unless Hello
        public int From, To; // the packet has the slots from one up to the other
        public int OverDelta; // in 128ths; 0 if left out
        public readonly List<(int Skipped, int Used)> Runs = new List<(int, int)>(MaxRuns);

        public bool IsFile => Kind >= PacketKind.Schema;

        /// <summary>Returns the key that a packet was sealed with, if it is undamaged.</summary>
        public static uint KeyOf(ReadOnlySpan<byte> packet) =>
            Bits.Crc32(packet[SumEnd..], Bits.Crc32(packet[..SumAt])) ^ BinaryPrimitives.ReadUInt32LittleEndian(packet[SumAt..]);

        public void Read(ref BitReader r)
        {
            Number = (ushort)r.Read(16);
            r.Read(3); // the version
            Hello = r.Flag();
            bool hasDelay = r.Flag();
            (Kind, HasChanges) = ((PacketKind)r.Read(2), r.Flag());
            r.Read(32); // the checksum
            Time = (long)r.Read(TimeBits) * Nanos.Microsecond;
            Delay = hasDelay ? (long)r.Read(16) * 100 * Nanos.Microsecond : -1;
            if (Hello)
            {
                (Time, Id) = ((long)r.Read(64) * Nanos.Microsecond, (ushort)r.Read(16));
            }
            if (IsFile)
            {
                return;
            }
            Tick = (uint)r.Read(Hello ? 32 : TickBits);
            From = r.Bounded(0, MaxSlots);
            To = From + r.Bounded(5, MaxSlots - From);
            Runs.Clear();
            for (int runs = r.Bounded(0, MaxRuns); runs > 0; runs--)
            {
                Runs.Add((r.Bounded(2, Inbound.Window), r.Bounded(2, Inbound.Window)));
            }
            OverDelta = r.Flag() ? (int)r.Read(8) : 0;
        }
    }
}
