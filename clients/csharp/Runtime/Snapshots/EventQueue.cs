#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>Finds how a view differs from what the game was last told, and holds what is yet to be given to it.</summary>
    internal sealed class EventQueue
    {
        // The messages of a view come between the two, so that their entities are there to use.
        private readonly Queue<ReceiverEvent> first = new Queue<ReceiverEvent>(), last = new Queue<ReceiverEvent>();

        /// <summary>The time of the last view that showed a world.</summary>
        public long ViewTime { get; private set; }

        /// <summary>Whether the game has left some of that view's events unread.</summary>
        public bool Unfinished { get; private set; }

        /// <summary>Forgets a slot's entity. If that was shown, it goes before anything else appears.</summary>
        public void Evict(Slot slot)
        {
            if (slot.ShownClass is int kind)
            {
                first.Enqueue(new ReceiverEvent(EventKind.Went, ViewTime, slot.Id, kind));
            }
            slot.Unread = 0;
            slot.ShownClass = null;
            slot.WentTick = null;
        }

        /// <summary>Queues what has happened up to a view time.</summary>
        public void Find(World world, long time)
        {
            Unfinished = true;
            ViewTime = time == View.Never ? ViewTime : time;
            ulong reached = world.Line.Reached(time);
            foreach (Slot slot in world.Slots)
            {
                if (time != View.Never)
                {
                    Compare(slot, world.Line, reached);
                }
                else if (slot.ShownClass != null)
                {
                    last.Enqueue(Goes(slot, world.Line, 0));
                }
            }
        }

        /// <summary>Gives the next event, with the messages up to a view time.</summary>
        public bool Next(Streams streams, long time, out ReceiverEvent next)
        {
            Unfinished = first.TryDequeue(out next) || streams.NextMessage(time, out next) || last.TryDequeue(out next);
            return Unfinished;
        }

        private void Compare(Slot slot, Timeline line, ulong reached)
        {
            Track track = slot.Track;
            ulong unread = slot.Unread & reached;
            slot.Unread &= ~reached;
            if (slot.WentTick is uint went) // a packet that came late may be from before that
            {
                unread &= Ages.NewerThan((int)Math.Min(line.Tick - went, Timeline.Window));
            }
            bool shown = slot.ShownClass != null, visible = track.Shows(line, reached, out Cell cell);
            if (shown && !visible)
            {
                last.Enqueue(Goes(slot, line, reached));
            }
            else if (shown && cell.Class != slot.ShownClass)
            {
                first.Enqueue(Goes(slot, line, reached));
                Appear(slot, cell.Class, TickTime(line, Ages.Newest(track.Held & reached)));
            }
            else if (!shown && visible)
            {
                // Its life began after the last tick at which the slot was empty.
                ulong life = unread & Ages.NewerThan(Ages.Newest(track.Held & ~track.Present & reached));
                Appear(slot, cell.Class, TickTime(line, Ages.Oldest(life)));
            }
            else if (!shown && unread != 0) // it came and went between two calls
            {
                int age = Ages.Oldest(unread);
                Appear(slot, track.CellAt(line.Tick - (uint)age).Class, line.Time(age));
                last.Enqueue(Goes(slot, line, reached));
            }
        }

        private void Appear(Slot slot, int kind, long time)
        {
            slot.ShownClass = kind;
            first.Enqueue(new ReceiverEvent(EventKind.Appeared, time, slot.Id, kind));
        }

        // Dates the event by the first tick without the entity.
        private ReceiverEvent Goes(Slot slot, Timeline line, ulong reached)
        {
            ulong held = slot.Track.Held & reached, empty = held & Ages.NewerThan(Ages.Newest(slot.Track.Present & reached));
            var went = new ReceiverEvent(EventKind.Went, TickTime(line, Ages.Oldest(empty)), slot.Id, slot.ShownClass!.Value);
            slot.ShownClass = null;
            slot.WentTick = line.Tick - (uint)Ages.Newest(held);
            return went;
        }

        // Returns the time of the tick of an age, or the view's if that is outside the window.
        private long TickTime(Timeline line, int age) => age is >= 0 and < Timeline.Window ? line.Time(age) : ViewTime;
    }
}
