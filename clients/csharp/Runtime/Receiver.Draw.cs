#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    public sealed partial class Receiver
    {
        /// <summary>The classes that the sender declared. There are none until those have arrived.</summary>
        public IReadOnlyList<EntityClass> Classes => Tracks?.Schema.Classes ?? Array.Empty<EntityClass>();

        /// <summary>
        /// Returns the view to draw at now. Its time never goes back. Before the first snapshot, and after the
        /// sender's timeout, it shows nothing.
        /// </summary>
        public View ViewAt(TimeSpan now) =>
            Tracks == null || !clock.Started || Nanos.Of(now) - heard > Tracks.Schema.Timeout
                ? new View(View.Never, 0, 0)
                : new View(clock.Time(Nanos.Of(now)), (ushort)connection.Newest, connection.Before(connection.Newest, 64));

        /// <summary>Gives an entity as it is in a view, with as many of its values as fit, and reports whether it is there.</summary>
        public bool Draw(View view, ulong id, out Entity entity, Span<double> values = default)
        {
            entity = default;
            return Tracks != null && Tracks.Draw(Tracks.IndexOf(id), view.At, out entity, values);
        }

        /// <summary>Lists the entities in a view, for foreach. Each in turn writes as many of its values as fit.</summary>
        public EntityEnumerator Entities(View view, double[]? values = null) => new EntityEnumerator(Tracks, view.At, values);

        /// <summary>Returns the estimate of the sender's clock at now. It needs a packet to mean anything.</summary>
        public TimeSpan SenderTime(TimeSpan now) => Nanos.ToTimeSpan(connection.Clock.Arriving(Nanos.Of(now)) + connection.Clock.Delay);

        /// <summary>Returns the figures for a dashboard, as they are at now.</summary>
        public ReceiverStats Stats(TimeSpan now)
        {
            (ReceiverStats stats, View view) = (totals, ViewAt(now));
            (stats.RoundTrip, stats.Loss) = (Nanos.ToTimeSpan(2 * connection.Clock.Delay), connection.Loss);
            if (view.At != View.Never && Tracks?.Line is Timeline line)
            {
                (stats.ViewDelay, stats.Stalled) = (SenderTime(now) - view.Time, view.At > line.Time(0));
                stats.Backlog = Bits.Count(line.Known & ~line.Reached(view.At));
            }
            return stats;
        }
    }

    /// <summary>What <see cref="Receiver.Entities"/> returns. It is a struct, so that foreach makes no garbage.</summary>
    public struct EntityEnumerator
    {
        private readonly Tracks? tracks;
        private readonly long time;
        private readonly double[]? values;
        private int next;
        private Entity current;

        internal EntityEnumerator(Tracks? tracks, long time, double[]? values) =>
            (this.tracks, this.time, this.values, next, current) = (tracks, time, values, 0, default);

        /// <summary>The entity that <see cref="MoveNext"/> found.</summary>
        public readonly Entity Current => current;

        /// <summary>Returns a copy of itself, for foreach.</summary>
        public readonly EntityEnumerator GetEnumerator() => this;

        /// <summary>Goes on to the next entity, and reports false if there is none.</summary>
        public bool MoveNext()
        {
            while (next < tracks?.Slots.Length)
            {
                if (tracks.Draw(next++, time, out current, values))
                {
                    return true;
                }
            }
            return false;
        }
    }
}
