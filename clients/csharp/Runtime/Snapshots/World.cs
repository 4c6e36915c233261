#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>The recent ticks of every slot.</summary>
    internal sealed class World
    {
        public readonly Timeline Line = new Timeline();
        public readonly List<Slot> Slots = new List<Slot>();

        private readonly Dictionary<ulong, Slot> byId = new Dictionary<ulong, Slot>();
        private readonly EventQueue events;
        private ulong coveredAll; // the ticks at which a packet covered every slot, and so also those that are not yet in the list

        public World(EventQueue events) => this.events = events;

        public Slot? Find(ulong id) => byId.TryGetValue(id, out Slot? slot) ? slot : null;

        /// <summary>Takes in the body that a decoder holds, which is some ticks ahead of the newest.</summary>
        public void Store(Decoder decoded, long seq, int ahead, int stride)
        {
            Stamp stamp = decoded.Header.Stamp;
            if (ahead > 0)
            {
                Advance(stamp.Tick, ahead);
            }
            int age = Math.Max(-ahead, 0);
            Line.Set(age, stamp.Time);
            Cover(decoded.Outline, 1UL << age);
            for (int i = 0; i < decoded.Entries.Count; i++)
            {
                Entry e = decoded.Entries[i];
                Slot slot = Slots[e.Slot];
                if (e.StartAge is int startAge)
                {
                    Assign(slot, e.Id);
                    slot.Track.Starts |= Bits.Up(1, age + startAge);
                }
                slot.Track.Store(age, new Cell { Tick = stamp.Tick, Seq = (uint)seq, Class = e.Class, Owned = e.Owned }, decoded.Numbers, i * stride, stride);
                slot.Unread |= 1UL << age;
            }
        }

        /// <summary>Gives what a slot shows at a time, which has reached some ticks, and reports false if that is nothing.</summary>
        public bool Draw(Schema schema, Slot slot, long time, ulong reached, out Entity entity, Span<double> values)
        {
            entity = default;
            if (time == View.Never || !slot.Track.Shows(Line, reached, out Cell cell))
            {
                return false;
            }
            entity = slot.Track.BlendAt(schema, Line, time, reached).Draw(schema, cell, values);
            entity.Id = slot.Id;
            return true;
        }

        private void Advance(uint tick, int ticks)
        {
            foreach (Slot slot in Slots)
            {
                slot.Track.Advance(Line, ticks);
                slot.Unread = Bits.Up(slot.Unread, ticks);
            }
            coveredAll = Bits.Up(coveredAll, ticks);
            Line.Advance(tick, ticks);
        }

        private void Cover(Outline outline, ulong tick)
        {
            foreach ((int from, int to) in outline.Runs)
            {
                while (Slots.Count < to)
                {
                    Slots.Add(new Slot(Slots.Count) { Track = { Held = coveredAll } });
                }
                for (int i = from; i < to; i++)
                {
                    Slots[i].Track.Held |= tick;
                }
            }
            coveredAll |= outline.All ? tick : 0;
        }

        // A sender lets a window pass before a slot or an id changes hands.
        private void Assign(Slot slot, ulong id)
        {
            Slot? other = Find(id);
            if (other == slot)
            {
                return;
            }
            if (other != null)
            {
                Vacate(other);
            }
            Vacate(slot);
            slot.Id = id;
            byId.Add(id, slot);
        }

        private void Vacate(Slot slot)
        {
            if (Find(slot.Id) == slot)
            {
                byId.Remove(slot.Id);
            }
            events.Evict(slot);
            slot.Track.ForgetEntity();
        }
    }
}
