using System;
using System.Collections.Generic;
using System.Linq;

namespace Mlreckon.Tests
{
    /// <summary>No sender names a bad origin, so these packets are written bit by bit.</summary>
    internal static class OriginTests
    {
        private const int PeriodMicros = 50_000, EmptySlot = 0, FilledSlot = 1, NewSlot = 2, FirstId = 7, Room = 64;

        public static IEnumerable<(string, Action)> All() => new (string, Action)[]
        {
            ("a spawn starts from its origin", () => CheckSpawn(Greeted(FieldKind.Vector))),
            ("an origin may have gone since the base", GoneOrigin),
            ("a bad origin is refused", BadOrigins),
        };

        private static void GoneOrigin()
        {
            Receiver receiver = Greeted(FieldKind.Vector);
            Assert.Equal(receiver.Apply(TimeSpan.Zero, Emptying()), PacketError.None, "the emptying's error");
            CheckSpawn(receiver);
        }

        private static void CheckSpawn(Receiver receiver)
        {
            var values = new double[3];
            Assert.Equal(receiver.Apply(TimeSpan.Zero, Spawn(FilledSlot)), PacketError.None, "the spawn's error");
            Assert.True(receiver.Newest(FirstId + 1, out _, out _, values), "it has the next id");
            Assert.Equal(values[0], 2, "its first value");
        }

        private static void BadOrigins()
        {
            foreach ((string name, FieldKind kind, byte[] packet) in new[]
            {
                ("that never had an entity", FieldKind.Vector, Spawn(EmptySlot)),
                ("that no base carried", FieldKind.Vector, Spawn(FilledSlot, hasBase: false)),
                ("past the last slot", FieldKind.Vector, Spawn(NewSlot)),
                ("past the limit", FieldKind.Vector, Spawn(Outline.MaxSlots + 1)),
                ("for a field that is no vector", FieldKind.Scalar, Spawn(FilledSlot)),
            })
            {
                Assert.Equal(Greeted(kind).Apply(TimeSpan.Zero, packet), PacketError.Malformed, $"the error of an origin {name}");
            }
        }

        private static Receiver Greeted(FieldKind kind)
        {
            var receiver = new Receiver();
            Assert.Equal(receiver.Apply(TimeSpan.Zero, Hello(kind)), PacketError.None, "the hello's error");
            return receiver;
        }

        // Its one class has one field, in a plane, with a step of 2.
        private static byte[] SchemaWith(FieldKind kind)
        {
            var w = new BitWriter(Room);
            w.Write(1000 * PeriodMicros, 32);
            w.Write(0, 24);
            w.Write(5_000_000, 32); // the timeout
            w.Write(0, 8);
            w.Write(1, 8); // a depth of 1, and z up
            w.Flag(true); // planar
            w.Write(1, 7); // classes
            w.Write(0, 8); // the length of its name
            w.Write(1, 8); // fields
            w.Write(1, 8); // the length of its name
            w.Write('a', 8);
            w.Write((uint)kind, 8);
            w.Write(0, 32); // the step
            w.Write(0x4000_0000, 32);
            return Written(w);
        }

        // Starts a connection with no checksums, and with one entity, whose first number is 1.
        private static byte[] Hello(FieldKind kind)
        {
            byte[] schema = SchemaWith(kind);
            var w = new BitWriter(Room);
            w.Write(0, 16); // the sequence number
            w.Write(0x1b, 8); // an unchecked hello with lanes
            w.Write(0, 16); // the connection's ID
            w.Write(4, 24); // the last segment, at the start of the schema's stream
            w.Write(4 + (uint)schema.Length, 8);
            w.Write((uint)schema.Length, 32);
            Array.ForEach(schema, b => w.Write(b, 8));
            WriteHeaderWithNoBase(w, 0);
            w.Write(6, 3); // it covers all, and has changes
            w.Number(FilledSlot, 5);
            w.Write(1, 2); // whole, and its id is no step
            w.Number(FirstId, 6);
            w.Number(0, 0); // it starts now
            w.Flag(false); // no origin
            w.Write(6, 4); // a number of 1
            w.Write(0, kind == FieldKind.Vector ? 2 : 0); // and one of 0
            w.Flag(false); // no more changes
            byte[] packet = Written(w);
            return packet.Concat(BitConverter.GetBytes(Crc32.Of(packet))).ToArray();
        }

        // Says that every slot is empty at tick 1.
        private static byte[] Emptying()
        {
            var w = new BitWriter(Room);
            w.Write(1, 16); // the sequence number
            w.Write(4, 3); // a plain packet
            WriteHeaderWithNoBase(w, 1);
            w.Flag(true); // it covers all, and has no changes
            return Written(w);
        }

        // It is of tick 2. Any base is the hello.
        private static byte[] Spawn(int origin, bool hasBase = true)
        {
            var w = new BitWriter(Room);
            w.Write(2, 16); // the sequence number
            w.Write(4, 3); // a plain packet
            if (hasBase)
            {
                w.Write(2, 2); // the usual bases, after skipping
                w.Number(0, 2); // one packet
                w.Flag(true); // on time
            }
            else
            {
                WriteHeaderWithNoBase(w, 2);
            }
            w.Write(6, 3); // it covers all, and has changes
            w.Number(NewSlot, 5);
            w.Write(3, 2); // whole, and its id is a step
            w.Number(0, 1); // to the next one
            w.Number(0, 0); // it starts now
            w.Flag(true);
            w.Number(origin, 6);
            w.Write(0, 3); // it is at its origin, no change follows, and the other entity is still
            return Written(w);
        }

        private static void WriteHeaderWithNoBase(BitWriter w, int tick)
        {
            w.Write(0, 2); // a list of bases,
            w.Number(0, 0); // which is empty
            w.Number(tick, 8);
            w.Number(2 * tick * PeriodMicros, 16); // the time, zigzagged
            w.Write(0, 4); // no extras
        }

        private static byte[] Written(BitWriter w) => w.Bytes.Take(w.Size).ToArray();
    }
}
