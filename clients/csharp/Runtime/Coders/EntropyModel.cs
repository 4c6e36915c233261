#nullable enable
using System;
using System.Linq;

namespace Mlreckon
{
    /// <summary>A checked program for each class. Its programs hold their registers, so each receiver has its own.</summary>
    internal sealed class EntropyModel
    {
        public const int MaxBytes = 4 << 20;

        public readonly uint Hash;
        public readonly EntropyProgram[] Programs;
        private Schema? matched;
        private EntropyProgram?[] matches = Array.Empty<EntropyProgram?>();

        public EntropyModel(ArraySegment<byte> file)
        {
            ModelReader.Require(file.Count <= MaxBytes, "it is over 4 MiB");
            ModelReader.Require(file.Count > 0, ModelReader.CutShort);
            ModelReader r = file[0] switch
            {
                1 => new ModelReaderV1(file.Slice(1)),
                2 => new ModelReaderV2(file.Slice(1)),
                _ => throw new FormatException($"entropy model: it is of version {file[0]}, and this package reads versions 1 and 2"),
            };
            Programs = r.List(Schema.MaxCount, () => new EntropyProgram(r));
            ModelReader.Require(!r.HasSpareBytes, "bytes follow its end");
            Hash = Crc32.Of(file);
        }

        /// <summary>Returns each class's program: the one in the same place if their fields have the same shapes, and otherwise null.</summary>
        public EntropyProgram?[] Match(Schema schema)
        {
            if (schema != matched)
            {
                matched = schema;
                matches = schema.Classes.Select(ProgramFor).ToArray();
            }
            return matches;
        }

        private EntropyProgram? ProgramFor(EntityClass kind, int place) =>
            place < Programs.Length && Programs[place].Shapes.SequenceEqual(kind.CommonFields.Select(f => (f.Kind, f.Width))) ? Programs[place] : null;
    }
}
