using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Mlreckon.Server;

namespace Mlreckon.Tests
{
    /// <summary>Checks what a game does beyond ticking and drawing, from the sender to the receiver.</summary>
    internal static class GameplayTests
    {
        public static IEnumerable<(string, Action)> All() => new (string, Action)[]
        {
            ("entities are drawn in the sender's axes", AxesOfEngines),
            ("only an owner is sent its fields, and has the newest state", Owners),
            ("events come when the view reaches them", Events),
            ("a message past a limit is refused", LimitsOfMessages),
            ("a class with more weight is sent more often", Weights),
            ("packets without a checksum are shorter", NoChecksum),
            ("the view delay keeps to its cap, and comes down after loss", ViewDelay),
            ("in an outage only positions carry on, and after a timeout the old world stays gone", Outage),
            ("senders learn, share and save a model", Learning),
        };

        private static SenderOptions Plain() => new SenderOptions { Tick = Match.Tick, NoLearning = true };

        // A planar world drops the height, which shows the axis that is up.
        private static void AxesOfEngines()
        {
            const double Wrapped = 6 - 2 * Math.PI;
            foreach ((Axes axes, Vec pos, double facing) in new[]
            {
                (Axes.ZUp, new Vec(1, 2, 0), Wrapped), (Axes.Unity, new Vec(1, 0, 3), 6),
                (Axes.Godot, new Vec(1, 0, 3), Wrapped), (Axes.Unreal, new Vec(1, 2, 0), 6),
            })
            {
                using var sender = new Sender(new SenderOptions { Tick = Match.Tick, Axes = axes, Planar = true }, ("", "pos=0.5,facing=0.1"));
                var client = new Client(sender.Join());
                sender.Tick(TimeSpan.Zero, new[] { new Entity { Pos = new Vec(1, 2, 3), Facing = 6 } });
                client.Exchange(TimeSpan.Zero);
                client.Receiver.Draw(client.Receiver.ViewAt(5 * Match.Tick), 0, out Entity e);
                Assert.True(e.Pos.Equals(pos) && Math.Abs(e.Facing - facing) < 0.01, $"{axes} keeps its ground and its yaw");
            }
        }

        private static void Owners()
        {
            using var sender = new Sender(Plain(), ("", "ammo=owner:discrete,pos=0.5"));
            var client = new Client(sender.Join());
            var ammo = new double[1];
            client.Peer.Own(7);
            for (int tick = 0; tick <= 10; tick++)
            {
                sender.Tick(tick * Match.Tick, new[] { new Entity { Id = 7, Pos = new Vec(tick, 0, 0) }, new Entity { Id = 8 } }, new double[] { 30 - tick, 5 });
                client.Exchange(tick * Match.Tick);
            }
            Receiver r = client.Receiver;
            Assert.True(r.Newest(7, out TimeSpan time, out Entity own, ammo), "its own is there");
            Assert.Equal((time, own.Id, own.Pos.X, ammo[0]), (10 * Match.Tick, 7UL, 10.0, 20.0), "the newest state");
            Assert.True(r.Newest(8, out _, out _, ammo) && double.IsNaN(ammo[0]) && !r.Newest(9, out _, out _), "another's ammo is hidden");
            Assert.True(r.Classes[0].Fields[0].OwnerOnly && !r.Classes[0].Fields[1].OwnerOnly, "the class says so");
        }

        private static void Events()
        {
            using var sender = new Sender(Plain(), ("", "pos=0.5"));
            Client client = new Client(sender.Join()), blind = new Client(sender.Join());
            blind.Peer.SetRelevant(default);
            Assert.True(client.Peer.Send(Encoding.UTF8.GetBytes("hello")) && sender.Broadcast(7, Encoding.UTF8.GetBytes("bang")), "both are queued");
            sender.Tick(Match.Tick, new[] { new Entity { Id = 7, Pos = new Vec(4, 0, 0) } });
            client.Exchange(Match.Tick);
            Assert.Equal(Describe(client, Match.Tick), "", "what has happened before the view gets there");
            sender.Remove(7);
            sender.Tick(2 * Match.Tick, default);
            client.Exchange(2 * Match.Tick);
            blind.Exchange(2 * Match.Tick);
            Assert.Equal(Describe(client, 5 * Match.Tick), "7 appeared at 4, hello, bang, 7 went", "a life between two frames");
            Assert.Equal(Describe(blind, 5 * Match.Tick), "", "what a peer that does not see it is told");
        }

        private static string Describe(Client client, TimeSpan now)
        {
            var events = new List<string>();
            View view = client.Receiver.ViewAt(now);
            foreach (ReceiverEvent e in client.Receiver.Events(view))
            {
                client.Receiver.Draw(view.WithTime(e.Time), e.Id, out Entity then);
                events.Add(e.Kind switch
                {
                    EventKind.Appeared => $"{e.Id} appeared at {then.Pos.X}",
                    EventKind.Went => $"{e.Id} went",
                    _ => Encoding.UTF8.GetString(e.Data.ToArray()),
                });
            }
            return string.Join(", ", events);
        }

        private static void LimitsOfMessages()
        {
            using var match = new Match(Plain());
            Peer peer = match.Sender.Join();
            var largest = new byte[16 << 10];
            Assert.Throws<SenderException>("16384", () => peer.Send(new byte[largest.Length + 1]));
            Assert.Equal(Enumerable.Range(0, 20).Count(_ => peer.Send(largest)), 15, "the messages that fit");
            Assert.True(!match.Sender.Broadcast(0, largest) && peer.Stats().MissedMessages == 1, "a broadcast reports the full peer");
        }

        private static void Weights()
        {
            Assert.True(BallUpdates(100) > 2 * BallUpdates(1), "the ball goes first");
            Assert.Throws<ArgumentException>("\"bal\"", () => new Match(new SenderOptions { Tick = Match.Tick, Weights = { ["bal"] = 2 } }).Dispose());
        }

        private static int BallUpdates(double weight)
        {
            using var match = new Match(new SenderOptions { Tick = Match.Tick, Weights = { ["ball"] = weight } });
            var client = new Client(match.Sender.Join());
            match.Play(5, client);
            client.Budget = 40;
            return Enumerable.Range(0, 40).Count(tick =>
            {
                match.Play(1, client);
                return client.Receiver.Newest(0, out TimeSpan time, out _) && time == match.Now;
            });
        }

        private static void NoChecksum() => Assert.True(BytesSent(noChecksum: true) <= BytesSent(noChecksum: false) - 2 * 45, "each saves two bytes");

        private static long BytesSent(bool noChecksum)
        {
            using var match = new Match(new SenderOptions { Tick = Match.Tick, NoLearning = true, NoChecksum = noChecksum });
            var client = new Client(match.Sender.Join());
            match.Play(50, client);
            return client.Peer.Stats().Bytes;
        }

        private static void ViewDelay()
        {
            using var match = new Match(Plain());
            var free = new Client(match.Sender.Join());
            var capped = new Client(match.Sender.Join()) { Receiver = new Receiver(maxViewDelay: 1.5 * Match.Tick) };
            double Ticks(Client client) => client.Receiver.Stats(match.Now).ViewDelay / Match.Tick;
            void Play(int loseEvery)
            {
                free.LoseEvery = capped.LoseEvery = loseEvery;
                for (int tick = 0; tick < 200; tick++)
                {
                    match.Play(1, free);
                    capped.Exchange(match.Now);
                }
            }
            Play(loseEvery: 7);
            Assert.True(Ticks(free) > 2 && Ticks(capped) < 1.51, $"loss raises the delay to {Ticks(free)} ticks, or to its cap: {Ticks(capped)}");
            Play(loseEvery: int.MaxValue);
            Assert.True(Ticks(free) < 1.2, $"it comes down to {Ticks(free)} ticks");
        }

        private static void Outage()
        {
            using var sender = new Sender(Plain(), ("", "pos=0.5,health=1"));
            var client = new Client(sender.Join());
            var health = new double[1];
            for (int tick = 0; tick <= 10; tick++)
            {
                sender.Tick(tick * Match.Tick, new[] { new Entity { Id = 7, Pos = new Vec(tick, 0, 0) } }, new double[] { 100 - 10 * tick });
                client.Exchange(tick * Match.Tick);
            }
            Receiver r = client.Receiver;
            Assert.True(r.Draw(r.ViewAt(20 * Match.Tick), 7, out Entity carried, health), "it is still drawn");
            Assert.Equal((carried.Pos.X, health[0]), (12.0, 0.0), "its position and health");

            sender.Remove(7);
            for (int tick = 1000; tick < 1010; tick++)
            {
                sender.Tick(tick * Match.Tick, new[] { new Entity { Id = 8 } }, health);
                client.Exchange(tick * Match.Tick);
                Assert.True(!r.Draw(r.ViewAt(tick * Match.Tick), 7, out _), "the old entity is not drawn again");
            }
            Assert.True(r.Draw(r.ViewAt(1010 * Match.Tick), 8, out _), "the new one is");
        }

        private static void Learning()
        {
            using var learner = new Learner();
            var shared = new SenderOptions { Tick = Match.Tick, Learner = learner };
            using Match first = new Match(shared), second = new Match(shared), alone = new Match(), never = new Match(Plain());
            Assert.True(first.Sender.GetModel() == null, "there is no model at first");
            PeerStats learned = Play(first, 400);
            Assert.True(learned.OverDelta < 0.9 && learned.ModelBytes > 0 && learned.ModelBytes < learned.Bytes - learned.Payload, "its model is sent, and saves");
            Assert.True(Play(alone, 400).OverDelta < 0.9 && Play(never, 400).ModelBytes == 0, "a sender learns unless it is told not to");
            Play(second, 3);
            using Model? inherited = second.Sender.GetModel();
            Assert.True(inherited != null, "a sender that shares starts with the model");

            using var saved = new Model(inherited!.ToArray());
            using var next = new Match(new SenderOptions { Model = saved, NoLearning = true });
            Assert.True(Play(next, 100).OverDelta < 0.9, "the saved model serves the next match");
        }

        private static PeerStats Play(Match match, int ticks)
        {
            var client = new Client(match.Sender.Join());
            match.Play(ticks, client);
            return client.Peer.Stats();
        }
    }
}
