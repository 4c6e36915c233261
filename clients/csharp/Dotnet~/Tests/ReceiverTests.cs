using System;
using System.Collections.Generic;
using System.Linq;

namespace Mlreckon.Tests
{
    internal static class ReceiverTests
    {
        // Two of the golden file's connections. The second has models and messages in its lanes, and no checksums but in its hellos.
        private static readonly (TimeSpan Now, byte[] Bytes)[] WithShippedModel = Transcript.Packets(Transcript.Golden, "a shipped model on a chain");
        private static readonly (TimeSpan Now, byte[] Bytes)[] Unchecked = Transcript.Packets(Transcript.Golden, "models in the stream");
        private static readonly byte[] ShippedModel = Transcript.Models(Transcript.Golden)[0];

        public static IEnumerable<(string, Action)> All() => new (string, Action)[]
        {
            ("golden packets", () => Transcript.Replay(Transcript.Golden)),
            ("each refusal names its cause", Refusals),
            ("a damaged packet is refused", DamagedPackets),
            ("damage that no checksum stops never throws", UncheckedDamage),
            ("events that are left come with the next call", LeftEvents),
            ("a view survives its bytes", Views),
        };

        public static byte[] Mutate(byte[] bytes, Random random)
        {
            byte[] changed = random.Next(8) == 0 ? bytes.Take(random.Next(1, bytes.Length)).ToArray() : bytes.ToArray();
            for (int flips = random.Next(1, 4); flips > 0; flips--)
            {
                changed[random.Next(changed.Length)] ^= (byte)random.Next(1, 256);
            }
            return changed;
        }

        private static Receiver WithModel()
        {
            var receiver = new Receiver();
            receiver.AddModel(ShippedModel);
            return receiver;
        }

        private static PacketError[] Play(Receiver receiver, IEnumerable<(TimeSpan Now, byte[] Bytes)> packets) =>
            packets.Select(packet => receiver.Apply(packet.Now, packet.Bytes)).Where(error => error != PacketError.None).ToArray();

        private static void Refusals()
        {
            TimeSpan now = TimeSpan.Zero;
            Assert.Equal(new Receiver().Apply(now, default), PacketError.Malformed, "an empty packet");
            Assert.Equal(new Receiver().Apply(now, new byte[] { 0, 0, 1 }), PacketError.OtherVersion, "threshold updates");
            Assert.Equal(new Receiver().Apply(now, new byte[] { 0, 0, 2 }), PacketError.OtherVersion, "format 2");
            Assert.Equal(new Receiver().Apply(now, WithShippedModel[^1].Bytes), PacketError.NoFormat, "a first packet that is no hello");
            Assert.Equal(Play(new Receiver(TimeSpan.FromMinutes(1)), Unchecked)[0], PacketError.ViewDelayTooLong, "a long fixed delay");

            PacketError[] errors = Play(new Receiver(), WithShippedModel);
            Assert.Equal((errors[0], errors[^1]), (PacketError.NoModel, PacketError.NoBase), "a model that was never given, and what follows");
            Assert.Throws<ArgumentException>("132", () => new Receiver().WriteAck(now, new byte[Receiver.MaxAck - 1]));
        }

        // A checksum of two bytes misses one in 65,536, and none with this seed.
        private static void DamagedPackets()
        {
            var random = new Random(1);
            Receiver receiver = WithModel(), clean = WithModel();
            Play(clean, WithShippedModel);
            foreach ((TimeSpan now, byte[] bytes) in WithShippedModel)
            {
                for (int i = 0; i < 10; i++)
                {
                    byte[] damaged = Mutate(bytes, random);
                    Assert.True(damaged.SequenceEqual(bytes) || receiver.Apply(now, damaged) != PacketError.None, "it is refused");
                }
                Assert.Equal(receiver.Apply(now, bytes), PacketError.None, "the good packet's error");
            }
            TimeSpan end = WithShippedModel[^1].Now;
            Assert.Equal(receiver.ViewAt(end), clean.ViewAt(end), "the view");
        }

        private static void UncheckedDamage()
        {
            var random = new Random(2);
            var errors = new HashSet<PacketError>();
            var ack = new byte[Receiver.MaxAck];
            for (int round = 0; round < 300; round++)
            {
                var receiver = new Receiver();
                foreach ((TimeSpan now, byte[] bytes) in Unchecked)
                {
                    errors.Add(receiver.Apply(now, random.Next(25) == 0 ? Mutate(bytes, random) : bytes));
                    receiver.WriteAck(now, ack);
                    receiver.Stats(now);
                    ReadEvents(receiver, now, int.MaxValue);
                    foreach (Entity e in receiver.Entities(receiver.ViewAt(now)))
                    {
                        Assert.True(double.IsFinite(e.Pos.X + e.Pos.Y + e.Pos.Z + e.Rotation.W), "what is drawn is a number");
                    }
                }
            }
            Assert.True(errors.IsSupersetOf(new[] { PacketError.Malformed, PacketError.NoBase, PacketError.BadFile }), "the damage reached bodies and files");
        }

        private static List<string> ReadEvents(Receiver receiver, TimeSpan now, int most)
        {
            var read = new List<string>();
            foreach (ReceiverEvent e in receiver.Events(receiver.ViewAt(now)))
            {
                read.Add($"{e.Kind} {e.Time} {e.Id} {Convert.ToBase64String(e.Data.ToArray())}");
                if (read.Count == most)
                {
                    break;
                }
            }
            return read;
        }

        private static void LeftEvents()
        {
            Receiver atOnce = new Receiver(), oneByOne = new Receiver();
            int count = 0;
            foreach ((TimeSpan now, byte[] bytes) in Unchecked)
            {
                atOnce.Apply(now, bytes);
                oneByOne.Apply(now, bytes);
                List<string> all = ReadEvents(atOnce, now, int.MaxValue);
                IEnumerable<string> singly = Enumerable.Range(0, all.Count + 1).SelectMany(_ => ReadEvents(oneByOne, now, 1));
                Assert.Equal(string.Join(", ", singly), string.Join(", ", all), "the events");
                count = Math.Max(count, all.Count);
            }
            Assert.True(count > 1, "a view had several");
        }

        private static void Views()
        {
            var receiver = new Receiver();
            Play(receiver, Unchecked);
            var bytes = new byte[View.Size];
            View view = receiver.ViewAt(Unchecked[^1].Now);
            view.Write(bytes);
            Assert.True(View.TryRead(bytes, out View read) && read.Equals(view) && view.Time > TimeSpan.Zero, "it is the same");
            Assert.True(!View.TryRead(bytes.AsSpan(1), out _), "17 bytes are refused");
        }
    }
}
