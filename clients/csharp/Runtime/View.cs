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
        private readonly ulong arrived; // bit i is set if the packet i+1 before the newest had arrived

        internal View(long at, ushort newest, ulong arrived) => (At, this.newest, this.arrived) = (at, newest, arrived);

        /// <summary>The view time, on the sender's clock.</summary>
        public TimeSpan Time => Nanos.ToTimeSpan(At);

        internal long At { get; }

        /// <summary>Reads what <see cref="Write"/> wrote, and reports false unless that is <see cref="Size"/> bytes.</summary>
        public static bool TryRead(ReadOnlySpan<byte> bytes, out View view)
        {
            var r = new BitReader(bytes);
            view = new View((long)r.Read(64) * Nanos.Microsecond, (ushort)r.Read(16), r.Read(64));
            return bytes.Length == Size;
        }

        /// <summary>Writes <see cref="Size"/> bytes, to send with a shot.</summary>
        public void Write(Span<byte> buffer)
        {
            BinaryPrimitives.WriteInt64LittleEndian(buffer, At / Nanos.Microsecond);
            BinaryPrimitives.WriteUInt16LittleEndian(buffer[8..], newest);
            BinaryPrimitives.WriteUInt64LittleEndian(buffer[10..], arrived);
        }
    }
}
