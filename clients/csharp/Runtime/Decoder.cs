#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>Reads a packet's entities into scratch space, so that it is checked whole before any of it is applied.</summary>
    internal sealed class Decoder
    {
        /// <summary>The slots that each listed packet covered, and how many ticks before this one.</summary>
        public readonly List<(int Age, int From, int To)> Bases = new List<(int, int, int)>(Timeline.Window);
        public readonly List<Entry> Entries = new List<Entry>();
        public int[] Numbers = Array.Empty<int>(); // a row for each entry

        private readonly List<int> changed = new List<int>(); // the slots with a change, rising
        private readonly EntropyCoder coder = new EntropyCoder();

        /// <summary>Reads the body of a packet that is some ticks ahead of the newest, and reports whether it is well formed.</summary>
        public bool Decode(Header h, ReadOnlySpan<byte> body, Tracks tracks, EntropyModel? model, int ahead)
        {
            Schema schema = tracks.Schema;
            var bits = new BitReader(body);
            changed.Clear();
            if (h.HasChanges)
            {
                ReadChanges(ref bits, h, schema);
            }
            var ranges = new RangeDecoder(bits.Rest);
            (ulong acked, int until, int change) = (0, 0, 0);
            for (int index = h.From; index < Math.Min(h.To, tracks.Slots.Length) && !bits.Broken; index++)
            {
                if (index >= until)
                {
                    (acked, until) = Coverage(index);
                }
                if (change < changed.Count && changed[change] == index)
                {
                    change++;
                }
                else if (tracks.Slots[index] is Slot slot && slot.History(acked, ahead) is not 0 and var known)
                {
                    int kind = slot.Classes[Timeline.Index(h.Tick - (uint)Bits.TrailingZeros(known))];
                    var history = new History(slot.Rows, schema.Stride, h.Tick, known);
                    Span<int> row = Add(new Entry { Slot = index, Class = kind }, schema);
                    if (model == null)
                    {
                        Delta.Read(ref bits, schema.Classes[kind], history, row);
                    }
                    else
                    {
                        coder.Read(ref ranges, model.Programs[kind], schema.Classes[kind].Turns, history, row);
                    }
                }
            }
            return !bits.Broken && !ranges.Broken;
        }

        // Returns the ticks at which the listed packets covered a slot, and the next slot for which those may differ.
        private (ulong Ticks, int Until) Coverage(int slot)
        {
            (ulong ticks, int until) = (0, int.MaxValue);
            foreach ((int age, int from, int to) in Bases)
            {
                if (slot < to)
                {
                    (ticks, until) = slot < from ? (ticks, Math.Min(until, from)) : (ticks | (1UL << age), Math.Min(until, to));
                }
            }
            return (ticks, until);
        }

        private void ReadChanges(ref BitReader r, Header h, Schema schema)
        {
            int classBits = Bits.Length((ulong)schema.Classes.Length - 1);
            for (int next = h.From; r.Flag() && !r.Broken; next++)
            {
                if (next >= h.To)
                {
                    r.Break();
                    return;
                }
                next += r.Bounded(3, h.To - next - 1);
                changed.Add(next);
                if (!r.Flag())
                {
                    continue;
                }
                var e = new Entry { Slot = next, Whole = true, Id = r.Number(6), Class = (int)r.Read(classBits), Age = r.Bounded(0, Timeline.Window) };
                if (e.Class >= schema.Classes.Length)
                {
                    r.Break();
                    return;
                }
                Delta.ReadWhole(ref r, schema.Classes[e.Class].Turns, Add(e, schema));
            }
        }

        private Span<int> Add(Entry e, Schema schema)
        {
            Entries.Add(e);
            int end = Entries.Count * schema.Stride;
            if (end > Numbers.Length)
            {
                Array.Resize(ref Numbers, 2 * end);
            }
            return Numbers.AsSpan(end - schema.Stride, schema.Stride);
        }

        public struct Entry
        {
            public int Slot, Class;
            public bool Whole;
            public ulong Id; // if Whole
            public int Age; // likewise: the ticks since the entity came into view or teleported
        }
    }
}
