#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    public sealed partial class Receiver
    {
        /// <summary>The classes that the sender declared. There are none until those have arrived.</summary>
        public IReadOnlyList<EntityClass> Classes => streams.Schema?.Classes ?? Array.Empty<EntityClass>();

        /// <summary>
        /// Returns the view to draw at now. Its time never goes back. Before the first snapshot, and after the
        /// sender's timeout, it shows nothing.
        /// </summary>
        public View ViewAt(TimeSpan now) => chain.Playback.ViewAt(Nanos.Of(now));

        /// <summary>
        /// Gives an entity as it is in a view, with as many of its values as fit, and reports whether it is there. Each value
        /// lies between two that were sent. Only a position is carried on past the newest snapshot.
        /// </summary>
        public bool Draw(View view, ulong id, out Entity entity, Span<double> values = default)
        {
            World world = chain.World;
            entity = default;
            return world.Find(id) is Slot slot && world.Draw(streams.Schema!, slot, view.At, world.Line.Reached(view.At), out entity, values);
        }

        /// <summary>Lists the entities in a view, for foreach. Each in turn writes as many of its values as fit.</summary>
        public EntityEnumerator Entities(View view, double[]? values = null) => new EntityEnumerator(streams.Schema, chain.World, view.At, values);

        /// <summary>
        /// Gives the newest state of an entity that has arrived, exactly as it was sent, and its time on the
        /// sender's clock. A client corrects its prediction of its own player by it.
        /// </summary>
        public bool Newest(ulong id, out TimeSpan time, out Entity entity, Span<double> values = default)
        {
            World world = chain.World;
            time = default;
            entity = default;
            if (world.Find(id) is not Slot slot || !slot.Track.Shows(world.Line, ulong.MaxValue, out Cell cell))
            {
                return false;
            }
            entity = slot.Track.Newest(world.Line, out long sent).Draw(streams.Schema!, cell, values);
            entity.Id = id;
            time = Nanos.ToTimeSpan(sent);
            return true;
        }

        /// <summary>
        /// Lists what has happened between the last call and a view, for foreach: first the entities that have appeared,
        /// then the messages, then the entities that have gone. Call it once a frame, before drawing.
        /// </summary>
        /// <remarks>
        /// An entity that lived only between two calls both appears and goes. To draw it, use <see cref="View.WithTime"/>.
        /// One that changes its class goes, and then appears. If the loop is left early, the rest come with the next call.
        /// </remarks>
        public EventEnumerator Events(View view) => new EventEnumerator(events, streams, chain.World, view.At);

        /// <summary>Returns the estimate of the sender's clock at now. It needs a packet to mean anything.</summary>
        public TimeSpan SenderTime(TimeSpan now) => Nanos.ToTimeSpan(chain.Playback.SenderTime(Nanos.Of(now)));

        /// <summary>Returns the figures for a dashboard, as they are at now.</summary>
        public ReceiverStats Stats(TimeSpan now)
        {
            ReceiverStats stats = chain.Playback.Stats(Nanos.Of(now));
            stats.Packets = packets;
            stats.Bytes = bytes;
            stats.Loss = connection?.Loss ?? 0;
            return stats;
        }
    }
}
