using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

namespace Mlreckon.Tests
{
    /// <summary>Replays a file in the format of the golden packets, which internal/testkit/transcript describes.</summary>
    internal sealed class Transcript
    {
        public const string Golden = "predictor/wire/testdata/snapshots.txt";

        // Mono's double.Parse can be off in the last bit, and drops the sign of a zero.
        private static readonly bool ParsesExactly = Type.GetType("Mono.Runtime") == null;

        // The lines that the receiver says come next. Each is some words, and then some numbers.
        private readonly Queue<(string Words, double[] Numbers)> due = new Queue<(string, double[])>();
        private readonly double[] values = new double[256];
        private readonly byte[] buffer = new byte[Receiver.MaxAck];
        private Receiver receiver = new Receiver();
        private int rows;

        /// <summary>Checks every line, and returns the count of rows.</summary>
        public static int Replay(string path)
        {
            var transcript = new Transcript();
            int number = 0;
            foreach (string line in File.ReadLines(path))
            {
                transcript.Check(line, $"{path}:{++number}");
            }
            Assert.True(transcript.due.Count == 0 && transcript.rows > 0, $"{path} has rows, and lists every outcome");
            return transcript.rows;
        }

        /// <summary>Returns the packets that one of a file's connections takes: the first, or the one whose title starts with some words.</summary>
        public static (TimeSpan Now, byte[] Bytes)[] Packets(string path, string? title = null)
        {
            (TimeSpan, byte[])[] packets = File.ReadLines(path)
                .SkipWhile(line => title != null && !line.StartsWith("# " + title, StringComparison.Ordinal))
                .Select(line => line.Split(' '))
                .SkipWhile(words => words[0] != "connect")
                .Skip(1)
                .TakeWhile(words => words[0] != "connect")
                .Where(words => words[0] == "apply")
                .Select(words => (Time(words[1]), Bytes(words[2])))
                .ToArray();
            Assert.True(packets.Length > 0, $"{path} has a connection \"{title}\" with packets");
            return packets;
        }

        /// <summary>Returns the models that a file ships.</summary>
        public static List<byte[]> Models(string path) =>
            File.ReadLines(path).Select(line => line.Split(' ')).Where(words => words[0] == "model").Select(words => Bytes(words[1])).ToList();

        private void Check(string line, string where)
        {
            if (due.TryDequeue(out (string Words, double[] Numbers) got))
            {
                Assert.True(Matches(got.Words, got.Numbers, line), $"{where} is {got.Words} {string.Join(" ", got.Numbers)}");
                return;
            }
            string[] words = line.Split(' ');
            switch (words[0])
            {
                case "connect":
                    receiver = new Receiver(Time(words[1]), Time(words[2])) { Decoded = ExpectRows };
                    break;
                case "model":
                    receiver.AddModel(Bytes(words[1]));
                    break;
                case "apply" or "refuse":
                    PacketError error = receiver.Apply(Time(words[1]), Bytes(words[2]));
                    Assert.Equal(error == PacketError.None ? "apply" : "refuse", words[0], $"{where}, with error {error},");
                    break;
                case "ack":
                    Assert.Equal(Hex(buffer.Take(receiver.WriteAck(Time(words[1]), buffer))), words[2], where);
                    break;
                case "look":
                    Look(Time(words[1]));
                    Assert.Equal(Hex(buffer.Take(View.Size)), words[2], where);
                    break;
                case "newest":
                    if (receiver.Newest(ulong.Parse(words[1], CultureInfo.InvariantCulture), out TimeSpan time, out Entity entity, values))
                    {
                        Expect($"state {Micros(time)}", entity);
                    }
                    break;
                default:
                    Assert.Equal(words[0], "#", $"{where}, which the receiver did not give,");
                    break;
            }
        }

        private void ExpectRows(Decoder body)
        {
            int stride = receiver.Classes.Max(kind => kind.Width(owned: true));
            Expect($"body {body.Header.Stamp.Time / Nanos.Microsecond}");
            foreach ((Entry e, int at) in body.Entries.Select((e, i) => (e, i * stride)).OrderBy(row => row.e.Id))
            {
                Expect($"row {e.Id} {e.Class} {string.Join(" ", new ArraySegment<int>(body.Numbers, at, receiver.Classes[e.Class].Width(e.Owned)))}");
                rows++;
            }
        }

        private void Look(TimeSpan now)
        {
            View view = receiver.ViewAt(now);
            view.Write(buffer);
            ReceiverStats stats = receiver.Stats(now);
            Expect($"stats {Micros(stats.RoundTrip)} {Micros(stats.ViewDelay)} {stats.Backlog} {(stats.Stalled ? "true" : "false")} {stats.Stalls}");
            foreach (ReceiverEvent e in receiver.Events(view))
            {
                Expect(e.Kind switch
                {
                    EventKind.Appeared => $"appeared {Micros(e.Time)} {e.Id} {e.Class}",
                    EventKind.Went => $"went {Micros(e.Time)} {e.Id} {e.Class}",
                    _ => $"message {Micros(e.Time)} {Hex(e.Data.ToArray())}",
                });
            }
            foreach (Entity entity in receiver.Entities(view, values))
            {
                Expect("at", entity);
            }
        }

        private void Expect(string line) => due.Enqueue((line, Array.Empty<double>()));

        private void Expect(string words, Entity e)
        {
            double[] members = { e.Pos.X, e.Pos.Y, e.Pos.Z, e.Vel.X, e.Vel.Y, e.Vel.Z, e.Facing, e.Rotation.X, e.Rotation.Y, e.Rotation.Z, e.Rotation.W };
            due.Enqueue(($"{words} {e.Id} {e.Class} ", members.Concat(values.Take(receiver.Classes[e.Class].Values)).ToArray()));
        }

        private static bool Matches(string words, double[] numbers, string line)
        {
            if (!line.StartsWith(words, StringComparison.Ordinal))
            {
                return false;
            }
            string[] rest = line[words.Length..].Split(' ', StringSplitOptions.RemoveEmptyEntries);
            return numbers.Length == 0 ? line == words : rest.Length == numbers.Length && numbers.Zip(rest, Matches).All(match => match);
        }

        private static bool Matches(double got, string word)
        {
            double want = double.Parse(word, CultureInfo.InvariantCulture);
            long off = BitConverter.DoubleToInt64Bits(got) - BitConverter.DoubleToInt64Bits(want);
            return double.IsNaN(want) ? double.IsNaN(got) : off == 0 || (!ParsesExactly && (got == want || off is 1 or -1));
        }

        private static TimeSpan Time(string micros) => TimeSpan.FromTicks(10 * long.Parse(micros, CultureInfo.InvariantCulture));

        private static long Micros(TimeSpan time) => time.Ticks / 10;

        private static byte[] Bytes(string hex) => Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray();

        private static string Hex(IEnumerable<byte> bytes) => string.Concat(bytes.Select(b => $"{b:x2}"));
    }
}
