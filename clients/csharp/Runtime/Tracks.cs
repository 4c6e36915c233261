#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>The recent ticks of every entity of one schema, and what they show at a view time.</summary>
    internal sealed class Tracks
    {
        public readonly Schema Schema;
        public readonly Timeline Line = new Timeline();
        public Slot?[] Slots = Array.Empty<Slot?>(); // null until one has had an entity
        private readonly Dictionary<ulong, int> byId = new Dictionary<ulong, int>();
        private ulong[] covered = Array.Empty<ulong>(); // for each slot, the ticks at which a packet covered it

        public Tracks(Schema schema) => Schema = schema;

        public int IndexOf(ulong id) => byId.TryGetValue(id, out int index) ? index : -1;

        /// <summary>Makes a later tick the newest.</summary>
        public void Advance(uint tick, int ticks)
        {
            for (int i = 0; i < Slots.Length; i++)
            {
                if (Slots[i] is Slot s)
                {
                    int leaving = Bits.TrailingZeros(covered[i] & ~Bits.Down(ulong.MaxValue, ticks));
                    if (leaving < Timeline.Window)
                    {
                        (s.Lingers, s.LastTick) = (Bits.Has(s.Present, leaving), Line.Tick - (uint)leaving);
                    }
                    (s.Present, s.Starts) = (Bits.Up(s.Present, ticks), Bits.Up(s.Starts, ticks));
                }
                covered[i] = Bits.Up(covered[i], ticks);
            }
            (Line.Tick, Line.Known) = (tick, Bits.Up(Line.Known, ticks));
        }

        /// <summary>Stores a decoded packet. Returns the age of the oldest tick that any of its entities had been waiting at, or 0.</summary>
        public int Commit(Header h, Decoder decoded)
        {
            int age = (int)(Line.Tick - h.Tick), ring = Timeline.Index(h.Tick), stride = Schema.Stride, waited = 0;
            (Line.Known, Line.Times[ring]) = (Line.Known | (1UL << age), h.Time);
            if (h.To > Slots.Length)
            {
                Array.Resize(ref Slots, Math.Max(h.To, 2 * Slots.Length));
                Array.Resize(ref covered, Slots.Length);
            }
            for (int i = 0; i < decoded.Entries.Count; i++)
            {
                Decoder.Entry e = decoded.Entries[i];
                Slot s = Slots[e.Slot] ??= new Slot(stride);
                if (e.Whole)
                {
                    Assign(s, e.Slot, e.Id);
                    s.Starts |= Bits.Up(1, age + e.Age);
                }
                int last = Bits.TrailingZeros(covered[e.Slot]);
                waited = last > age && Bits.Has(s.Present, last) ? Math.Max(waited, last) : waited;
                (s.Present, s.Classes[ring]) = (s.Present | (1UL << age), (byte)e.Class);
                Array.Copy(decoded.Numbers, i * stride, s.Rows, ring * stride, stride);
            }
            for (int i = h.From; i < h.To; i++)
            {
                covered[i] |= 1UL << age;
            }
            return waited;
        }

        /// <summary>Gives what a slot shows at a time, and reports false if that is nothing.</summary>
        public bool Draw(int index, long time, out Entity e, Span<double> values)
        {
            e = default;
            if (index < 0 || time == View.Never || Slots[index] is not Slot s)
            {
                return false;
            }
            ulong held = covered[index], reached = Line.Reached(time);
            int age = Bits.TrailingZeros(held & reached);
            if (s.Lingers && age == Timeline.Window)
            {
                e = Blend(s, s.LastTick, s.LastTick, 0, values);
                return true;
            }
            if (!Bits.Has(s.Present, age))
            {
                return false;
            }
            (int from, int to, double u) = (age, age, 0);
            int next = Bits.Length(held & ~reached) - 1, before = Bits.TrailingZeros(held & Bits.Up(ulong.MaxValue, age + 1));
            long at = Line.Time(age);
            if (next >= 0 && s.Joins(age, next))
            {
                (to, u) = (next, (double)(time - at) / (Line.Time(next) - at));
            }
            else if (next < 0 && s.Joins(before, age))
            {
                (from, u) = (before, 1 + (double)Math.Min(time - at, Schema.Extrapolation) / (at - Line.Time(before)));
            }
            // Any other share means two ticks at one time, which no sender writes.
            e = Blend(s, Line.Tick - (uint)from, Line.Tick - (uint)to, u is >= 0 and <= Timeline.MaxAge ? u : 1, values);
            return true;
        }

        private Entity Blend(Slot s, uint from, uint to, double u, Span<double> values)
        {
            var e = new Entity { Id = s.Id, Class = s.Classes[Timeline.Index(to)], Facing = double.NaN };
            foreach (Field f in Schema.Classes[e.Class].Layout)
            {
                f.Draw(s.Rows, Timeline.Index(from) * Schema.Stride, Timeline.Index(to) * Schema.Stride, u, ref e, values);
            }
            return e;
        }

        // A sender lets a window pass before a slot or an id changes hands.
        private void Assign(Slot s, int index, ulong id)
        {
            int other = IndexOf(id);
            if (other == index)
            {
                return;
            }
            if (other >= 0)
            {
                Slots[other]?.Clear();
            }
            if (IndexOf(s.Id) == index)
            {
                byId.Remove(s.Id);
            }
            s.Clear();
            (s.Id, byId[id]) = (id, index);
        }
    }
}
