#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon.Server
{
    /// <summary>Sets up a <see cref="Sender"/>. What is left null comes from the model, or is a good default.</summary>
    public sealed class SenderOptions
    {
        /// <summary>The usual time between ticks. It is required without a model.</summary>
        public TimeSpan? Tick { get; set; }
        /// <summary>An entropy model to start with. Without one, the sender starts with delta's codes.</summary>
        public Model? Model { get; set; }
        /// <summary>Keeps the sender from learning a model as it runs. Otherwise it learns even beside a trained one.</summary>
        public bool NoLearning { get; set; }
        /// <summary>Shares what is learned with the other senders that are given it.</summary>
        public Learner? Learner { get; set; }
        /// <summary>The engine's convention, in which entities are observed and drawn.</summary>
        public Axes Axes { get; set; }
        /// <summary>Multiplies the priority of a class's entities under a budget, by the class's name. The default is 1.</summary>
        public IDictionary<string, double> Weights { get; } = new Dictionary<string, double>();
        /// <summary>The snapshots a second, rounded to whole ticks. By default there is one on every tick.</summary>
        public double? Rate { get; set; }
        /// <summary>Whether heights are left out.</summary>
        public bool? Planar { get; set; }
        /// <summary>After three of these without an observation, an entity is removed.</summary>
        public TimeSpan? Heartbeat { get; set; }
        /// <summary>The speed past which a step is taken for a teleport. By default it is estimated.</summary>
        public double? TeleportSpeed { get; set; }
        /// <summary>How far a peer that follows an entity sees.</summary>
        public double? InterestRadius { get; set; }
        /// <summary>The most entities that such a peer is given. The default is 128.</summary>
        public int? MaxNear { get; set; }
        /// <summary>The largest packet, from 400 to 65,536 bytes. The default is 1,100.</summary>
        public int? Mtu { get; set; }
        /// <summary>Says that the transport refuses damaged packets, as QUIC, DTLS and TLS do. Each packet is then two bytes shorter.</summary>
        public bool NoChecksum { get; set; }

        internal Native.Config Over(Native.Config c)
        {
            c.Tick = Tick is TimeSpan tick ? Native.Micros(tick) : c.Tick;
            c.Heartbeat = Heartbeat is TimeSpan heartbeat ? Native.Micros(heartbeat) : c.Heartbeat;
            c.Planar = Planar is bool planar ? Convert.ToInt32(planar) : c.Planar;
            c.Rate = Rate ?? c.Rate;
            c.TeleportSpeed = TeleportSpeed ?? c.TeleportSpeed;
            c.InterestRadius = InterestRadius ?? 0;
            c.MaxNear = MaxNear ?? c.MaxNear;
            c.Mtu = Mtu ?? c.Mtu;
            c.Learner = Learner?.Handle ?? 0;
            c.Axes = (int)Axes;
            c.NoLearning = Convert.ToInt32(NoLearning);
            c.NoChecksum = Convert.ToInt32(NoChecksum);
            return c;
        }
    }
}
