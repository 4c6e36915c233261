#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Mlreckon
{
    /// <summary>A sort of entity, such as a player or a ball.</summary>
    public sealed class EntityClass
    {
        internal EntityClass(ref BitReader r, bool planar)
        {
            Name = ReadName(ref r);
            Layout = new Field[Schema.ReadCount(ref r, 8)];
            var turns = new List<Turn>();
            for (int i = 0; i < Layout.Length; i++)
            {
                Field f = Layout[i] = new Field(
                    ReadName(ref r), (FieldKind)r.Read(8), BitConverter.Int64BitsToDouble((long)r.Read(64)), planar, turns.Count, Values);
                Values += f.Value < 0 ? 0 : f.Values;
                for (int number = 0; number < f.Width; number++)
                {
                    turns.Add(f.Turn);
                }
            }
            Turns = turns.ToArray();
        }

        /// <summary>Its name, which may be empty.</summary>
        public string Name { get; }
        /// <summary>Its fields, in declared order.</summary>
        public IReadOnlyList<Field> Fields => Layout;
        /// <summary>How many values each entity has.</summary>
        public int Values { get; }

        internal Field[] Layout { get; }
        internal Turn[] Turns { get; } // one for each number of a row

        private static string ReadName(ref BitReader r)
        {
            var name = new byte[r.Read(8)];
            for (int i = 0; i < name.Length; i++)
            {
                name[i] = (byte)r.Read(8);
            }
            return Encoding.UTF8.GetString(name);
        }
    }

    /// <summary>What a sender's snapshots carry. It reaches the receiver as a small file.</summary>
    internal sealed class Schema
    {
        /// <summary>The most classes, and the most fields in each.</summary>
        public const int MaxCount = 64;

        public readonly uint Hash;
        public readonly long Period, Timeout;
        public readonly EntityClass[] Classes;
        public readonly int Stride; // the widest class's numbers

        public Schema(ReadOnlySpan<byte> file)
        {
            var r = new BitReader(file);
            (Hash, Period, Timeout) = (Bits.Crc32(file), (long)r.Read(40) * Nanos.Microsecond, (long)r.Read(40) * Nanos.Microsecond);
            bool planar = r.Flag();
            Classes = new EntityClass[ReadCount(ref r, 7)];
            for (int i = 0; i < Classes.Length; i++)
            {
                Classes[i] = new EntityClass(ref r, planar);
                Stride = Math.Max(Stride, Classes[i].Turns.Length);
            }
            if (r.Broken || Period == 0 || Timeout == 0)
            {
                throw new FormatException("the schema is cut short, or has no period or timeout");
            }
        }

        /// <summary>How far past its newest snapshot an entity is carried on.</summary>
        public long Extrapolation => Math.Max(Period, 100 * Nanos.Millisecond);

        public static int ReadCount(ref BitReader r, int bits) =>
            (int)r.Read(bits) is > 0 and <= MaxCount and var count ? count : throw new FormatException("the schema has too few or too many classes or fields");
    }
}
