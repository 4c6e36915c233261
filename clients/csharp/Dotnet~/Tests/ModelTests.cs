using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Mlreckon.Tests
{
    internal static class ModelTests
    {
        private static readonly byte[] Version1 = File.ReadAllBytes("predictor/testdata/v1/snapshots/entropy.client");

        public static IEnumerable<(string, Action)> All(byte[] version2) => new (string, Action)[]
        {
            ("a model of version 1 opens, and only whole", () => OpensOnlyWhole(Version1, 1)),
            ("a model of version 2 opens, and only whole", () => OpensOnlyWhole(version2, 2)),
            ("a model that cannot be used is refused", Refusals),
            ("a model of version 1 that is accepted decodes any bytes", () => Mutated(Version1)),
            ("a model of version 2 that is accepted decodes any bytes", () => Mutated(version2)),
        };

        private static void OpensOnlyWhole(byte[] model, int version)
        {
            var receiver = new Receiver();
            Assert.Equal(model[0], version, "the version");
            Assert.Equal(receiver.AddModel(model), Crc32.Of(model), "the id");
            for (int size = 0; size < model.Length; size += 1 + model.Length / 50)
            {
                Assert.Throws<FormatException>("cut short", () => receiver.AddModel(model.AsSpan(0, size)));
            }
            Assert.Throws<FormatException>("follow its end", () => receiver.AddModel(model.Append((byte)0).ToArray()));
        }

        private static void Refusals()
        {
            var receiver = new Receiver();
            Assert.Throws<FormatException>("version 3", () => receiver.AddModel(new byte[] { 3, 0 }));
            Assert.Throws<FormatException>("4 MiB", () => receiver.AddModel(new byte[(4 << 20) + 1]));
            Assert.Throws<FormatException>("never coded", () => receiver.AddModel(new byte[] { 1, 1, 1, 4, 1, 0, 0, 0 }));
        }

        // Damage to a range-coded model spoils all that follows it, so half of the changes are near the end.
        private static void Mutated(byte[] model)
        {
            var random = new Random(3);
            int refused = 0, accepted = 0;
            for (int round = 0; round < 300; round++)
            {
                int kept = round % 2 == 0 ? 0 : model.Length - 2;
                try
                {
                    var changed = new EntropyModel(model.Take(kept).Concat(ReceiverTests.Mutate(model.Skip(kept).ToArray(), random)).ToArray());
                    Array.ForEach(changed.Programs, program => DecodeNoise(program, random));
                    accepted++;
                }
                catch (FormatException)
                {
                    refused++;
                }
            }
            Assert.True(refused > 0 && accepted > 0, $"many models were refused ({refused}), and many run ({accepted})");
        }

        private static void DecodeNoise(EntropyProgram program, Random random)
        {
            var noise = new byte[256];
            random.NextBytes(noise);
            var ranges = new RangeDecoder();
            ranges.Start(noise);
            int width = program.Shapes.Sum(shape => shape.Width);
            int[] rows = Enumerable.Range(0, Timeline.Window * width).Select(_ => random.Next(int.MinValue, int.MaxValue)).ToArray();
            var history = new History(rows, width, 0, (ulong)random.Next(1, 1 << 10) << 1);
            new EntropyCoder().Read(ranges, program, new Turn[width], history, new int[width], 0);
        }
    }
}
