using System;
using Mlreckon.Server;

namespace Mlreckon.Tests
{
    /// <summary>A peer and its receiver, over a link with no delay.</summary>
    internal sealed class Client
    {
        private readonly byte[] buffer = new byte[1200];
        private int packets;

        public Client(Peer peer) => Peer = peer;

        public Peer Peer { get; }
        public Receiver Receiver { get; set; } = new Receiver();
        public bool Acks { get; set; } = true;
        public int LoseEvery { get; set; } = int.MaxValue;
        public int Budget { get; set; } = int.MaxValue; // for each tick

        public void Exchange(TimeSpan now)
        {
            for (int size, left = Budget; (size = Peer.WritePacket(buffer, left)) > 0; left -= size)
            {
                Assert.True(++packets % LoseEvery == 0 || Receiver.Apply(now, buffer.AsSpan(0, size)) == PacketError.None, "the packet is taken");
            }
            int ack = Receiver.WriteAck(now, buffer);
            Assert.True(!Acks || ack == 0 || Peer.Ack(now, buffer.AsSpan(0, ack)), "the ack is taken");
        }

        public int Shown(TimeSpan now)
        {
            int count = 0;
            foreach (Entity _ in Receiver.Entities(Receiver.ViewAt(now)))
            {
                count++;
            }
            return count;
        }
    }

    /// <summary>Synthetic runners on round tracks, each with its health as a value. Runner 0 is a ball.</summary>
    internal sealed class Match : IDisposable
    {
        public const int Runners = 40;
        public static readonly TimeSpan Tick = TimeSpan.FromMilliseconds(50);

        private readonly Entity[] entities = new Entity[Runners];
        private readonly double[] health = new double[Runners];

        public Match(SenderOptions? options = null)
        {
            Sender = options?.Model == null
                ? new Sender(options ?? new SenderOptions { Tick = Tick }, ("läufer", "pos=0.01,facing=1,health=1"), ("ball", "pos=0.01,vel=0.1,rotation=0.1"))
                : new Sender(options);
        }

        public Sender Sender { get; }
        public TimeSpan Now { get; private set; }

        public void Step()
        {
            Now += Tick;
            for (int i = 0; i < Runners; i++)
            {
                double angle = Now.TotalSeconds + i, radius = 5 + i / 8.0;
                entities[i] = new Entity { Id = (ulong)i, Pos = new Vec(radius * Math.Cos(angle), radius * Math.Sin(angle), 1), Facing = angle };
                health[i] = 100 - i;
            }
            entities[0].Class = 1;
            entities[0].Vel = new Vec(-entities[0].Pos.Y, entities[0].Pos.X, 0);
            entities[0].Rotation = new Quat(0, 0, 0.6, 0.8);
            Sender.Tick(Now, entities, health);
        }

        public void Play(int ticks, Client client)
        {
            for (; ticks > 0; ticks--)
            {
                Step();
                client.Exchange(Now);
            }
        }

        public static void Record(string path)
        {
            using var match = new Match();
            using Recorder recorder = match.Sender.Record(path);
            for (int tick = 0; tick < 200; tick++)
            {
                match.Step();
            }
        }

        public void Dispose() => Sender.Dispose();
    }
}
