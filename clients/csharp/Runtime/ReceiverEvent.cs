#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>What a <see cref="ReceiverEvent"/> is.</summary>
    public enum EventKind
    {
        /// <summary>An entity spawned, or came into view.</summary>
        Appeared = 1,
        /// <summary>It was removed, left the view or timed out.</summary>
        Went,
        /// <summary>The server sent some bytes.</summary>
        Message,
    }

    /// <summary>Something that a view has reached.</summary>
    public readonly struct ReceiverEvent
    {
        internal ReceiverEvent(EventKind kind, long time, ulong id, int entityClass, ReadOnlyMemory<byte> data = default)
        {
            Kind = kind;
            Time = Nanos.ToTimeSpan(time);
            Id = id;
            Class = entityClass;
            Data = data;
        }

        /// <summary>What it is.</summary>
        public EventKind Kind { get; }
        /// <summary>The time of its snapshot, on the sender's clock.</summary>
        public TimeSpan Time { get; }
        /// <summary>The entity that appeared or went.</summary>
        public ulong Id { get; }
        /// <summary>That entity's place among the declared classes.</summary>
        public int Class { get; }
        /// <summary>A message's bytes. They are valid until the next packet is applied.</summary>
        public ReadOnlyMemory<byte> Data { get; }
    }
}
