#nullable enable
using System;
using System.Text;

namespace Mlreckon
{
    /// <summary>What a sender's snapshots carry. It reaches the receiver as a small file.</summary>
    internal sealed class Schema
    {
        /// <summary>The most classes, and the most fields in each.</summary>
        public const int MaxCount = 64;
        private const long LongestPeriod = 2 * 3600 * Nanos.Second;

        public readonly long Period; // the usual time between snapshots, in whole microseconds
        public readonly long Timeout; // how long a receiver that hears nothing goes on drawing
        public readonly int Depth; // how many packets a header lists as bases, unless it says otherwise
        public readonly AxesConversion? Axes; // null if the engine's are the snapshots' own
        public readonly EntityClass[] Classes;
        public readonly int ClassBits;
        public readonly int Stride; // the widest class's numbers, the owner's included
        private readonly long exactPeriod;

        public Schema(ArraySegment<byte> file)
        {
            var r = new BitReader();
            r.Start(file);
            exactPeriod = (long)r.Read(56);
            Period = Ticks(1);
            Timeout = (long)r.Read(40) * Nanos.Microsecond;
            Depth = (int)r.Read(4);
            Axes = AxesConversion.To((Axes)r.Read(4));
            bool planar = r.Flag();
            Classes = new EntityClass[ReadCount(r, 7)];
            ClassBits = Bits.Length((ulong)Classes.Length - 1);
            for (int i = 0; i < Classes.Length; i++)
            {
                Classes[i] = new EntityClass(ReadName(r), ReadFields(r, planar));
                Stride = Math.Max(Stride, Classes[i].Width(owned: true));
            }
            if (r.Broken || exactPeriod is < Nanos.Microsecond or > LongestPeriod || Timeout == 0 || Depth == 0)
            {
                throw new FormatException("the schema is cut short, or its period, timeout or depth is out of range");
            }
        }

        /// <summary>How far past its newest snapshot a position is carried on.</summary>
        public long Extrapolation => Math.Max(Period, 100 * Nanos.Millisecond);

        /// <summary>Returns how long some periods are, in whole microseconds.</summary>
        public long Ticks(int count) => Nanos.Round(count * exactPeriod, Nanos.Microsecond);

        private static int ReadCount(BitReader r, int bits)
        {
            int count = (int)r.Read(bits);
            return count is > 0 and <= MaxCount ? count : throw new FormatException("the schema has too few or too many classes or fields");
        }

        private static Field[] ReadFields(BitReader r, bool planar)
        {
            var fields = new Field[ReadCount(r, 8)];
            for (int i = 0; i < fields.Length; i++)
            {
                string name = ReadName(r);
                var kind = (FieldKind)r.Read(7);
                bool ownerOnly = r.Flag();
                double step = kind == FieldKind.Discrete ? 0 : BitConverter.Int64BitsToDouble((long)r.Read(64));
                fields[i] = new Field(name, kind, step, ownerOnly, planar);
            }
            return fields;
        }

        private static string ReadName(BitReader r)
        {
            var name = new byte[r.Read(8)];
            for (int i = 0; i < name.Length; i++)
            {
                name[i] = (byte)r.Read(8);
            }
            return Encoding.UTF8.GetString(name);
        }
    }
}
