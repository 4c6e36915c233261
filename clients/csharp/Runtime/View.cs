#nullable enable
using System;
using System.Buffers.Binary;

namespace Mlreckon
{
    /// <summary>Names exactly what a receiver drew, so that its sender can rewind to that.</summary>
    public readonly struct View
    {
        /// <summary>The bytes of an encoded view.</summary>
        public const int Size = 18;

        /// <summary>The time of a view that shows nothing.</summary>
        internal const long Never = long.MinValue / Nanos.Microsecond * Nanos.Microsecond;

        private readonly ushort newest;
        private readonly ulong arrived; // which packets up to the newest had been decoded, as runs

        internal View(long at, ushort newest, ulong arrived)
        {
            At = at;
            this.newest = newest;
            this.arrived = arrived;
        }

        /// <summary>The view time, on the sender's clock.</summary>
        public TimeSpan Time => Nanos.ToTimeSpan(At);

        internal long At { get; }

        /// <summary>Reads what <see cref="Write"/> wrote, and reports false unless that is <see cref="Size"/> bytes.</summary>
        public static bool TryRead(ReadOnlySpan<byte> bytes, out View view)
        {
            view = default;
            if (bytes.Length != Size)
            {
                return false;
            }
            long time = BinaryPrimitives.ReadInt64LittleEndian(bytes) * Nanos.Microsecond;
            view = new View(time, BinaryPrimitives.ReadUInt16LittleEndian(bytes[8..]), BinaryPrimitives.ReadUInt64LittleEndian(bytes[10..]));
            return true;
        }

        /// <summary>Returns the view of the same packets at another time, such as an event's.</summary>
        public View WithTime(TimeSpan time) => new View(Nanos.Of(time), newest, arrived);

        /// <summary>Writes <see cref="Size"/> bytes, to send with a shot.</summary>
        public void Write(Span<byte> buffer)
        {
            BinaryPrimitives.WriteInt64LittleEndian(buffer, At / Nanos.Microsecond);
            BinaryPrimitives.WriteUInt16LittleEndian(buffer[8..], newest);
            BinaryPrimitives.WriteUInt64LittleEndian(buffer[10..], arrived);
        }
    }
}
