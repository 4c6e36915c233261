using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

namespace Mlreckon.Tests
{
    /// <summary>Replays a file in the format of the golden packets, which docs/snapshot-format.md gives.</summary>
    internal static class Transcript
    {
        public const string Golden = "predictor/wire/testdata/snapshots.txt";

        // Mono's double.Parse can be off in the last bit.
        private static readonly int ParseError = Type.GetType("Mono.Runtime") == null ? 0 : 1;

        /// <summary>Checks every line, and returns the count of rows.</summary>
        public static int Replay(string path)
        {
            var receiver = new Receiver();
            var due = new Queue<object>(); // the lines that the receiver says come next
            (int number, int rows) = (0, 0);
            foreach (string line in File.ReadLines(path))
            {
                (string[] words, string where) = (line.Split(' '), $"{path}:{++number}");
                if (words[0] is "row" or "at")
                {
                    object got = due.Count > 0 ? due.Dequeue() : "nothing";
                    Assert.True(got is double[] drawn ? Matches(drawn, words) : line.Equals(got), $"{where} is {(got is double[] all ? string.Join(" ", all) : got)}");
                    rows += words[0] == "row" ? 1 : 0;
                    continue;
                }
                Assert.Equal(due.Count, 0, $"{where}: the count of further entities");
                receiver = words[0] == "connect" ? new Receiver() : receiver;
                due = new Queue<object>(Play(receiver, words, where));
            }
            Assert.True(due.Count == 0 && rows > 0, $"{path} has rows, and lists every entity");
            return rows;
        }

        /// <summary>Returns the packets that a file's last connection takes.</summary>
        public static (TimeSpan Now, byte[] Bytes)[] Packets(string path) =>
            File.ReadLines(path).Reverse().TakeWhile(line => line != "connect").Reverse().Select(line => line.Split(' '))
                .Where(words => words[0] == "apply").Select(words => (Time(words[1]), Bytes(words[2]))).ToArray();

        private static IEnumerable<object> Play(Receiver receiver, string[] words, string where)
        {
            var buffer = new byte[Receiver.MaxAck];
            switch (words[0])
            {
                case "apply" or "refuse":
                    PacketError error = receiver.Apply(Time(words[1]), Bytes(words[2]));
                    Assert.Equal(error == PacketError.None ? "apply" : "refuse", words[0], $"{where}, with error {error},");
                    return error == PacketError.None ? Rows(receiver) : Array.Empty<string>();
                case "ack":
                    Assert.Equal(Hex(buffer, receiver.WriteAck(Time(words[1]), buffer)), words[2], where);
                    break;
                case "look":
                    View view = receiver.ViewAt(Time(words[1]));
                    view.Write(buffer);
                    Assert.Equal(Hex(buffer, View.Size), words[2], where);
                    return Drawn(receiver, view);
                case "model":
                    receiver.AddModel(Bytes(words[1]));
                    break;
                default:
                    Assert.True(words[0] is "connect" or "#", $"{where} is a known line");
                    break;
            }
            return Array.Empty<string>();
        }

        private static IEnumerable<string> Rows(Receiver r) =>
            r.Decoder.Entries.Select((e, i) => (
                r.Tracks!.Slots[e.Slot]!.Id,
                e.Class,
                Numbers: new ArraySegment<int>(r.Decoder.Numbers, i * r.Tracks.Schema.Stride, r.Classes[e.Class].Turns.Length)))
            .OrderBy(row => row.Id).Select(row => $"row {row.Id} {row.Class} {string.Join(" ", row.Numbers)}");

        private static List<double[]> Drawn(Receiver receiver, View view)
        {
            (var lines, var values) = (new List<double[]>(), new double[256]);
            foreach (Entity e in receiver.Entities(view, values))
            {
                double[] members = { e.Id, e.Class, e.Pos.X, e.Pos.Y, e.Pos.Z, e.Vel.X, e.Vel.Y, e.Vel.Z, e.Facing, e.Rotation.X, e.Rotation.Y, e.Rotation.Z, e.Rotation.W };
                lines.Add(members.Concat(values.Take(receiver.Classes[e.Class].Values)).ToArray());
            }
            return lines;
        }

        private static bool Matches(double[] drawn, string[] words) =>
            words[0] == "at" && words.Length == 1 + drawn.Length && drawn.Zip(words.Skip(1), Matches).All(match => match);

        private static bool Matches(double got, string word)
        {
            double want = double.Parse(word, CultureInfo.InvariantCulture);
            return got.Equals(want) || BitConverter.DoubleToInt64Bits(got) - BitConverter.DoubleToInt64Bits(want) is var off && off * ParseError is 1 or -1;
        }

        private static TimeSpan Time(string micros) => TimeSpan.FromTicks(10 * long.Parse(micros, CultureInfo.InvariantCulture));

        private static byte[] Bytes(string hex) => Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray();

        private static string Hex(byte[] bytes, int count) => string.Concat(bytes.Take(count).Select(b => $"{b:x2}"));
    }
}
