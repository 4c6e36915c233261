#nullable enable
using System;

namespace Mlreckon.Server
{
    /// <summary>Sets up a <see cref="Sender"/>. What is left null comes from the model, or is a good default.</summary>
    public sealed class SenderOptions
    {
        /// <summary>The usual time between ticks. It is required without a model.</summary>
        public TimeSpan? Tick { get; set; }
        /// <summary>An entropy model, or null for delta.</summary>
        public Model? Model { get; set; }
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

        internal Native.Config Over(Native.Config c)
        {
            c.Tick = Tick is TimeSpan tick ? Native.Micros(tick) : c.Tick;
            c.Heartbeat = Heartbeat is TimeSpan heartbeat ? Native.Micros(heartbeat) : c.Heartbeat;
            c.Planar = Planar is bool planar ? Convert.ToInt32(planar) : c.Planar;
            (c.Rate, c.TeleportSpeed) = (Rate ?? c.Rate, TeleportSpeed ?? c.TeleportSpeed);
            (c.InterestRadius, c.MaxNear, c.Mtu) = (InterestRadius ?? 0, MaxNear ?? c.MaxNear, Mtu ?? c.Mtu);
            return c;
        }
    }
}
