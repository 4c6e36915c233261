using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Mlreckon.Server;

namespace Mlreckon.Tests
{
    internal static class SenderTests
    {
        public static IEnumerable<(string, Action)> All(string modelPath) => new (string, Action)[]
        {
            ("every field arrives, and a rewind gives what was drawn", FieldsAndRewinding),
            ("both ends give their figures", Figures),
            ("interest, removal and the game's own acks", Interest),
            ("errors name their cause", Errors),
            ("a recording is never overwritten", Recording),
            ("a swapped model saves bytes, and no frame makes garbage", () => Swap(modelPath)),
            ("a client that has the model is not sent it", () => ShippedModel(modelPath)),
            ("under load", () => LoadTest.Run(TimeSpan.FromSeconds(3))),
        };

        private static void FieldsAndRewinding()
        {
            using var match = new Match();
            var client = new Client(match.Sender.Join()) { LoseEvery = 5 };
            (Receiver r, var health, var rewound) = (client.Receiver, new double[1], new double[1]);
            match.Play(40, client);
            View view = r.ViewAt(match.Now + Match.Tick / 3);
            Assert.True(r.Draw(view, 8, out Entity runner, health) & r.Draw(view, 0, out Entity ball) & !r.Draw(view, 99, out _), "8 and 0 are drawn, and not 99");
            double angle = view.Time.TotalSeconds + 8;
            Assert.True(Math.Abs(runner.Pos.X - 6 * Math.Cos(angle)) < 0.02 && Math.Cos(runner.Facing - angle) > 0.999 && health[0] == 92, "the runner is right");
            Assert.True(ball.Class == 1 && Math.Abs(ball.Vel.Y - ball.Pos.X) < 0.1 && Math.Abs(ball.Rotation.Z - 0.6) < 0.001, "the ball is right");
            Assert.Equal((r.Classes[0].Name, r.Classes[0].Fields[2].Name, r.Classes[0].Fields[2].Value), ("läufer", "health", 0), "the class");

            match.Play(5, client);
            Assert.True(client.Peer.Rewind(view, 8, out Entity target, rewound) && !client.Peer.Rewind(view, 99, out _), "8 is rewound, and not 99");
            Assert.Equal((target, rewound[0]), (runner, health[0]), "the rewound runner");
        }

        private static void Figures()
        {
            using var match = new Match(new SenderOptions { Tick = Match.Tick, NoLearning = true });
            var client = new Client(match.Sender.Join()) { LoseEvery = 10, Receiver = new Receiver(3 * Match.Tick) };
            client.Peer.SetRoundTrip(Match.Tick);
            match.Play(305, client);
            (PeerStats sent, ReceiverStats got) = (client.Peer.Stats(), client.Receiver.Stats(match.Now));
            Assert.Equal((sent.RoundTrip, sent.Backlog, sent.OverDelta), (Match.Tick, 0L, 1.0), "the peer's state");
            Assert.Equal((got.RoundTrip, got.ViewDelay, got.Stalled, got.Stalls, got.OverDelta), (Match.Tick, 3.5 * Match.Tick, false, 0L, 1.0), "the receiver's");
            Assert.Equal(got.Packets, sent.Packets - sent.Packets / 10, "the packets");
            Assert.True(got.Bytes < sent.Bytes && sent.Payload < sent.Bytes && sent.Updates > 300 * Match.Runners && got.Backlog > 1, "the counts agree");
            Assert.True(Math.Abs(sent.Loss - 0.1) < 0.02 && Math.Abs(got.Loss - 0.1) < 0.02, "a tenth is lost");

            Assert.True(client.Receiver.Stats(match.Now + 10 * Match.Tick).Stalled, "silence stalls the view");
            Enumerable.Range(0, 10).ToList().ForEach(_ => match.Step());
            match.Play(2, client);
            Assert.True(client.Receiver.Stats(match.Now).Stalls > 0, "the stall is counted");
        }

        private static void Interest()
        {
            using var match = new Match(new SenderOptions { Tick = Match.Tick, InterestRadius = 100, MaxNear = 5 });
            var client = new Client(match.Sender.Join()) { Acks = false };
            var packet = new byte[1200];
            match.Step();
            for (int size; (size = client.Peer.WritePacket(packet, budget: 400)) > 0;)
            {
                Assert.True(size <= 400 && client.Receiver.Apply(match.Now, packet.AsSpan(0, size)) == PacketError.None, "a small packet is taken");
                client.Peer.Delivered(match.Now + Match.Tick / 2, BitConverter.ToUInt16(packet, 0));
            }
            Assert.Equal(client.Peer.Stats().RoundTrip < Match.Tick && client.Shown(match.Now + 2 * Match.Tick) == Match.Runners, true, "all arrived");

            client.Acks = true;
            client.Peer.Follow(1);
            match.Play(10, client);
            Assert.Equal(client.Shown(match.Now), 5, "the nearest");
            client.Peer.SetRelevant(new ulong[] { 2, 3 });
            match.Play(10, client);
            Assert.Equal(client.Shown(match.Now), 2, "the relevant");
            match.Sender.Remove(2);
            match.Sender.Tick(match.Now + Match.Tick, new[] { new Entity { Id = 3, Teleported = true } }, new double[1]);
            client.Exchange(match.Now + Match.Tick);
            Assert.Equal(client.Shown(match.Now + 5 * Match.Tick), 1, "the one that is left");
        }

        private static void Errors()
        {
            var options = new SenderOptions { Tick = Match.Tick };
            Assert.Throws<SenderException>("\"größe\"", () => new Sender(options, ("", "größe")).Dispose());
            Assert.Throws<ArgumentException>("classes", () => new Sender(options).Dispose());
            Assert.Throws<SenderException>("model", () => new Model(new byte[] { 1, 2 }).Dispose());
            using var match = new Match();
            using Peer peer = match.Sender.Join();
            Assert.Throws<SenderException>("take 1 values, not 0", () => match.Sender.Tick(match.Now, new Entity[1]));
            Assert.Throws<ArgumentException>("equally", () => match.Sender.Tick(match.Now, new Entity[2], new double[3]));
            Assert.Throws<SenderException>("must fit", () => peer.WritePacket(new byte[100]));
            Assert.True(!peer.Ack(match.Now, new byte[3]) && !peer.Ack(match.Now, default), "a bad ack is only refused");
            match.Sender.Dispose();
            Assert.Throws<SenderException>("freed", () => peer.Stats());
        }

        private static void Recording()
        {
            string path = Path.Combine(Path.GetTempPath(), $"mlreckon-ü-{Guid.NewGuid()}.csv");
            using var match = new Match();
            using (Recorder recorder = match.Sender.Record(path))
            {
                match.Step();
                Assert.Throws<SenderException>("exists", () => match.Sender.Record(path));
                match.Step();
                Assert.Equal(recorder.Dropped(), 0, "the count dropped");
            }
            int rows = File.ReadLines(path).Count(line => line.Contains(",läufer,", StringComparison.Ordinal));
            File.Delete(path);
            Assert.Equal(rows, 2 * (Match.Runners - 1), "the rows");
        }

        private static void Swap(string modelPath)
        {
            using var model = new Model(File.ReadAllBytes(modelPath));
            using var match = new Match(new SenderOptions { Model = model, NoLearning = true });
            var client = new Client(match.Sender.Join()) { LoseEvery = 7 };
            foreach (Model? next in new[] { null, model })
            {
                match.Sender.SetModel(next);
                Frames(match, client); // the model arrives, and buffers reach their size
                long before = GC.GetAllocatedBytesForCurrentThread();
                Frames(match, client);
                Assert.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0, "the garbage");
                Assert.Equal(client.Receiver.Stats(match.Now).OverDelta < 0.95, next != null, "whether it saves");
            }
        }

        private static void Frames(Match match, Client client)
        {
            Span<double> health = stackalloc double[1];
            Span<byte> message = stackalloc byte[1];
            for (int frame = 0; frame < 150; frame++)
            {
                match.Play(1, client);
                View view = client.Receiver.ViewAt(match.Now);
                bool drawn = client.Receiver.Draw(view, 1, out _, health) && client.Peer.Rewind(view, 1, out _, health);
                drawn &= client.Receiver.Newest(1, out _, out _, health) & client.Peer.Send(message);
                foreach (ReceiverEvent e in client.Receiver.Events(view))
                {
                    Assert.True(e.Kind != EventKind.Went, "nothing goes");
                }
                bool counted = client.Receiver.Stats(match.Now).Packets <= client.Peer.Stats().Packets;
                Assert.True(match.Now.TotalSeconds < 1 || (drawn && counted && client.Shown(match.Now) == Match.Runners), "the client is not dropped");
            }
        }

        private static void ShippedModel(string modelPath)
        {
            using var model = new Model(File.ReadAllBytes(modelPath));
            using var match = new Match(new SenderOptions { Model = model });
            var client = new Client(match.Sender.Join(reliable: true)) { Acks = false };
            client.Peer.SetClientModel(client.Receiver.AddModel(model.ClientFile()));
            match.Play(30, client);
            PeerStats stats = client.Peer.Stats();
            Assert.True(stats.OverDelta < 1 && stats.Bytes - stats.Payload < model.ClientFile().Length, "it saves at once");
        }
    }
}
