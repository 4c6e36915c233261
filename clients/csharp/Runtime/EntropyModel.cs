#nullable enable
using System;
using System.Linq;

namespace Mlreckon
{
    /// <summary>A checked program for each class. Its programs hold their registers, so each receiver has its own.</summary>
    internal sealed class EntropyModel
    {
        public const int MaxBytes = 4 << 20;
        private const int Version = 1;

        public readonly uint Hash;
        public readonly EntropyProgram[] Programs;
        private Schema? fitted;

        public EntropyModel(ReadOnlySpan<byte> file)
        {
            ModelReader.Require(file.Length <= MaxBytes, "it is over 4 MiB");
            var r = new ModelReader(file.ToArray());
            ModelReader.Require(r.Number(byte.MaxValue) == Version, "it is not a client file of version 1");
            Programs = r.List(Schema.MaxCount, () => new EntropyProgram(r));
            ModelReader.Require(r.AtEnd, "bytes follow its end");
            Hash = Bits.Crc32(file);
        }

        /// <summary>Reports whether it can decode a schema's classes. Names and steps need not match.</summary>
        public bool Fits(Schema schema)
        {
            if (schema != fitted && Programs.Length == schema.Classes.Length && Programs.Zip(schema.Classes, Matches).All(match => match))
            {
                fitted = schema;
            }
            return schema == fitted;
        }

        private static bool Matches(EntropyProgram program, EntityClass kind) => program.Shapes.SequenceEqual(kind.Layout.Select(f => (f.Kind, f.Width)));
    }

    /// <summary>Reads a model's varints, and throws at the first thing wrong.</summary>
    internal sealed class ModelReader
    {
        private const int MaxParts = 1 << 18; // tables, questions and leaves, each of which takes far more memory than bytes

        private readonly byte[] bytes;
        private int at, parts;

        public ModelReader(byte[] bytes) => this.bytes = bytes;

        public bool AtEnd => at == bytes.Length;

        public static void Require(bool holds, string otherwise)
        {
            if (!holds)
            {
                throw new FormatException("entropy model: " + otherwise);
            }
        }

        public void CountPart() => Require(++parts <= MaxParts, "it has too many tables and leaves");

        public int Number(long limit)
        {
            long v = 0;
            for (int shift = 0; ; shift += 7)
            {
                Require(!AtEnd, "it is cut short");
                v |= (bytes[at] & 0x7FL) << shift;
                Require(shift < 32 && v <= limit, "a number is out of range");
                if (bytes[at++] < 0x80)
                {
                    return (int)v;
                }
            }
        }

        public int Signed() => Bits.Unzigzag((uint)Number(uint.MaxValue));

        public T[] List<T>(int limit, Func<T> read)
        {
            var list = new T[Number(limit)];
            for (int i = 0; i < list.Length; i++)
            {
                list[i] = read();
            }
            return list;
        }
    }
}
