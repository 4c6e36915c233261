using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Linq;

namespace Mlreckon.Tests
{
    internal static class ReceiverTests
    {
        // The golden file's last connection has both coders, and its model is in the stream.
        private static readonly (TimeSpan Now, byte[] Bytes)[] Packets = Transcript.Packets(Transcript.Golden);

        public static IEnumerable<(string, Action)> All() => new (string, Action)[]
        {
            ("golden packets", () => Transcript.Replay(Transcript.Golden)),
            ("each refusal names its cause", Refusals),
            ("a damaged packet is refused", DamagedPackets),
            ("damage with a mended checksum never throws", MendedPackets),
            ("a damaged model is refused", DamagedModels),
            ("a model that is accepted decodes any bytes", MutatedModels),
            ("a view survives its bytes", Views),
        };

        private static Receiver After(int packets)
        {
            var receiver = new Receiver();
            foreach ((TimeSpan now, byte[] bytes) in Packets.Take(packets))
            {
                receiver.Apply(now, bytes);
            }
            return receiver;
        }

        private static PacketKind KindOf(byte[] packet) => (PacketKind)((packet[2] >> 5) & 3);

        private static byte[] GoldenModel()
        {
            (var header, var download) = (new Header(), new Download());
            foreach ((_, byte[] bytes) in Packets.Where(p => KindOf(p.Bytes) == PacketKind.Model))
            {
                var r = new BitReader(bytes);
                header.Read(ref r);
                download.Add(r.Rest, true);
            }
            return download.Data;
        }

        private static byte[] Mutate(byte[] bytes, Random random)
        {
            byte[] changed = random.Next(8) == 0 ? bytes.Take(random.Next(7, bytes.Length)).ToArray() : bytes.ToArray();
            for (int flips = random.Next(1, 4); flips > 0; flips--)
            {
                changed[random.Next(changed.Length)] ^= (byte)random.Next(1, 256);
            }
            return changed;
        }

        private static byte[] Seal(byte[] packet, uint key)
        {
            BinaryPrimitives.WriteUInt32LittleEndian(packet.AsSpan(3), 0);
            BinaryPrimitives.WriteUInt32LittleEndian(packet.AsSpan(3), Header.KeyOf(packet) ^ key);
            return packet;
        }

        private static void Refusals()
        {
            (TimeSpan now, byte[] last) = Packets.Last(p => (p.Bytes[2] & 8) == 0 && KindOf(p.Bytes) == PacketKind.Entropy);
            Assert.Equal(new Receiver().Apply(now, default), PacketError.Malformed, "an empty packet");
            Assert.Equal(new Receiver().Apply(now, new byte[] { 0, 0, 1 }), PacketError.OtherVersion, "threshold updates");
            Assert.Equal(new Receiver().Apply(now, last), PacketError.NoFormat, "a first packet that is no hello");

            Receiver gapped = After(10);
            gapped.AddModel(GoldenModel());
            Assert.Equal(gapped.Apply(now, last), PacketError.NoBase, "a packet whose bases never came");
            Assert.Throws<ArgumentException>("132", () => gapped.WriteAck(now, new byte[Receiver.MaxAck - 1]));
        }

        private static void DamagedPackets()
        {
            var random = new Random(1);
            Receiver receiver = After(10), clean = After(Packets.Length);
            foreach ((TimeSpan now, byte[] bytes) in Packets.Skip(10))
            {
                for (int i = 0; i < 100; i++)
                {
                    byte[] damaged = Mutate(bytes, random);
                    Assert.True(damaged.SequenceEqual(bytes) || receiver.Apply(now, damaged) != PacketError.None, "it is refused");
                }
                Assert.Equal(receiver.Apply(now, bytes), PacketError.None, "the good packet's error");
            }
            TimeSpan end = Packets[^1].Now;
            Assert.Equal(receiver.ViewAt(end), clean.ViewAt(end), "the view");
        }

        private static void MendedPackets()
        {
            (var random, var errors, var ack) = (new Random(2), new HashSet<PacketError>(), new byte[Receiver.MaxAck]);
            for (int round = 0; round < 600; round++)
            {
                var receiver = new Receiver();
                foreach ((TimeSpan now, byte[] bytes) in Packets)
                {
                    errors.Add(receiver.Apply(now, random.Next(25) == 0 ? Seal(Mutate(bytes, random), Header.KeyOf(bytes)) : bytes));
                    receiver.WriteAck(now, ack);
                    receiver.Stats(now);
                    foreach (Entity e in receiver.Entities(receiver.ViewAt(now)))
                    {
                        Assert.True(double.IsFinite(e.Pos.X + e.Pos.Y + e.Pos.Z + e.Rotation.W), "what is drawn is a number");
                    }
                }
            }
            Assert.True(errors.IsSupersetOf(new[] { PacketError.Malformed, PacketError.NoBase }), "the damage got past the checksum");
        }

        private static void DamagedModels()
        {
            byte[] model = GoldenModel();
            var receiver = new Receiver();
            Assert.Equal(receiver.AddModel(model), Bits.Crc32(model), "the id");
            for (int size = 0; size < model.Length; size += 37)
            {
                Assert.Throws<FormatException>("cut short", () => receiver.AddModel(model.AsSpan(0, size)));
            }
            Assert.Throws<FormatException>("follow its end", () => receiver.AddModel(model.Append((byte)0).ToArray()));
            Assert.Throws<FormatException>("version 1", () => receiver.AddModel(new byte[] { 2, 0 }));
            Assert.Throws<FormatException>("4 MiB", () => receiver.AddModel(new byte[(4 << 20) + 1]));
            Assert.Throws<FormatException>("never coded", () => receiver.AddModel(new byte[] { 1, 1, 1, 4, 1, 0, 0, 0 }));
        }

        // A model's hash is what guards it. Here the packets are sealed again for each changed model.
        private static void MutatedModels()
        {
            (var random, byte[] model, int refused, int decoded) = (new Random(3), GoldenModel(), 0, 0);
            for (int round = 0; round < 600; round++)
            {
                var receiver = new Receiver();
                uint rekey = Bits.Crc32(model);
                try
                {
                    rekey ^= receiver.AddModel(Mutate(model, random));
                }
                catch (FormatException)
                {
                    refused++;
                    continue;
                }
                foreach ((TimeSpan now, byte[] bytes) in Packets)
                {
                    bool coded = KindOf(bytes) == PacketKind.Entropy;
                    PacketError error = receiver.Apply(now, coded ? Seal(bytes.ToArray(), Header.KeyOf(bytes) ^ rekey) : bytes);
                    decoded += coded && error == PacketError.None ? 1 : 0;
                }
            }
            Assert.True(refused > 100 && decoded > 1000, $"many models were refused ({refused}), and many packets decoded ({decoded})");
        }

        private static void Views()
        {
            var bytes = new byte[View.Size];
            View view = After(Packets.Length).ViewAt(Packets[^1].Now);
            view.Write(bytes);
            Assert.True(View.TryRead(bytes, out View read) && read.Equals(view) && view.Time > TimeSpan.Zero, "it is the same");
            Assert.True(!View.TryRead(bytes.AsSpan(1), out _), "17 bytes are refused");
        }
    }
}
