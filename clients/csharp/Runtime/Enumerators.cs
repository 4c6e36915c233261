#nullable enable
namespace Mlreckon
{
    /// <summary>What <see cref="Receiver.Entities"/> returns. It is a struct, so that foreach makes no garbage.</summary>
    public struct EntityEnumerator
    {
        private readonly Schema? schema;
        private readonly World world;
        private readonly long time;
        private readonly ulong reached;
        private readonly double[]? values;
        private int next;
        private Entity current;

        internal EntityEnumerator(Schema? schema, World world, long time, double[]? values) : this()
        {
            this.schema = schema;
            this.world = world;
            this.time = time;
            this.values = values;
            reached = world.Line.Reached(time);
        }

        /// <summary>The entity that <see cref="MoveNext"/> found.</summary>
        public readonly Entity Current => current;

        /// <summary>Returns a copy of itself, for foreach.</summary>
        public readonly EntityEnumerator GetEnumerator() => this;

        /// <summary>Goes on to the next entity, and reports false if there is none.</summary>
        public bool MoveNext()
        {
            while (schema != null && next < world.Slots.Count)
            {
                if (world.Draw(schema, world.Slots[next++], time, reached, out current, values))
                {
                    return true;
                }
            }
            return false;
        }
    }

    /// <summary>What <see cref="Receiver.Events"/> returns. It is a struct, so that foreach makes no garbage.</summary>
    public struct EventEnumerator
    {
        private readonly EventQueue events;
        private readonly Streams streams;
        private readonly World world;
        private readonly long time;
        private bool found;
        private ReceiverEvent current;

        internal EventEnumerator(EventQueue events, Streams streams, World world, long time) : this()
        {
            this.events = events;
            this.streams = streams;
            this.world = world;
            this.time = time;
        }

        /// <summary>The event that <see cref="MoveNext"/> found.</summary>
        public readonly ReceiverEvent Current => current;

        /// <summary>Returns a copy of itself, for foreach.</summary>
        public readonly EventEnumerator GetEnumerator() => this;

        /// <summary>Goes on to the next event, and reports false if there is none.</summary>
        public bool MoveNext()
        {
            if (!found)
            {
                if (events.Unfinished && events.Next(streams, events.ViewTime, out current))
                {
                    return true;
                }
                events.Find(world, time);
                found = true;
            }
            return events.Next(streams, time, out current);
        }
    }
}
