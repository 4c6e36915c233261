#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>An entity of a body.</summary>
    internal struct Entry
    {
        public int Slot;
        public ulong Id;
        public byte Class;
        public bool Owned;
        public int? StartAge; // if it came whole: the ticks since it came into view or teleported
    }

    /// <summary>Reads a body's entities into scratch space, so that it is checked whole before any of it is applied.</summary>
    internal sealed class Decoder
    {
        public readonly BitReader Reader = new BitReader();
        public readonly Header Header = new Header();
        public readonly Outline Outline = new Outline();
        public readonly List<Entry> Entries = new List<Entry>();
        public int[] Numbers = Array.Empty<int>(); // a row for each entry

        private readonly List<Change> changes = new List<Change>();
        private readonly List<(int Entry, History History)> modelled = new List<(int, History)>(); // the records that come last
        private readonly RangeDecoder ranges = new RangeDecoder();
        private readonly EntropyCoder coder = new EntropyCoder();
        private EntropyProgram?[]? programs; // by class, if the body uses a model

        /// <summary>Reads what follows the header. After that the outline has runs, even if it covers every slot.</summary>
        public PacketError Decode(Schema schema, World world, Bases bases, Models models)
        {
            Entries.Clear();
            modelled.Clear();
            Outline.Read(Reader, Header.Stamp.Model != 0);
            programs = Outline.Modelled ? models.Find(Header.Stamp.Model)?.Match(schema) : null;
            if (Outline.Modelled && programs == null)
            {
                return PacketError.NoModel;
            }
            ReadChanges(schema, world.Slots, bases);
            if (Reader.Broken)
            {
                return PacketError.Malformed;
            }
            PacketError error = ReadPlainRecords(schema, world.Slots, bases);
            if (error != PacketError.None)
            {
                return error;
            }
            if (Reader.Broken || !ReadModelledRecords(schema))
            {
                return PacketError.Malformed;
            }
            return Header.Digest == null || Header.Digest == Digest(schema) ? PacketError.None : PacketError.NoBase;
        }

        // Reads the changes, with the numbers of the entities that come whole.
        private void ReadChanges(Schema schema, List<Slot> slots, Bases bases)
        {
            changes.Clear();
            int next = 0;
            for (bool more = Outline.HasChanges; more; more = Reader.Flag())
            {
                Change c = Change.Read(Reader, schema, next, Header.Stamp.LastId);
                if (Reader.Broken)
                {
                    return;
                }
                changes.Add(c);
                next = c.Slot + 1;
                if (c.Kind == ChangeKind.Whole)
                {
                    Header.Stamp.LastId = c.Id;
                    ReadWhole(schema, slots, bases, c);
                }
            }
        }

        private void ReadWhole(Schema schema, List<Slot> slots, Bases bases, Change c)
        {
            EntityClass kind = schema.Classes[c.Class];
            int at = Add(new Entry { Slot = c.Slot, Id = c.Id, Class = c.Class, Owned = c.Owned, StartAge = c.Age }, schema);
            if (c.Origin is int origin)
            {
                ReadNear(kind, slots, bases, origin, at);
            }
            else
            {
                Delta.ReadWhole(Reader, kind.CommonFields, Numbers, at);
            }
            if (c.Owned)
            {
                Delta.ReadWhole(Reader, kind.OwnerFields, Numbers, at);
            }
        }

        private void ReadNear(EntityClass kind, List<Slot> slots, Bases bases, int origin, int at)
        {
            ulong known = origin < slots.Count ? bases.HistoryOf(slots[origin].Track) : 0;
            if (known == 0)
            {
                Reader.Break();
                return;
            }
            Delta.ReadNear(Reader, kind, slots[origin].Track.History(Header.Stamp.Tick, known), Numbers, at);
        }

        // Finds which slots have a record, and reads all of them that the model does not code.
        private PacketError ReadPlainRecords(Schema schema, List<Slot> slots, Bases bases)
        {
            if (Outline.All)
            {
                Outline.Runs.Add((0, Math.Max(slots.Count, changes.Count > 0 ? changes[^1].Slot + 1 : 0)));
            }
            int change = 0;
            foreach ((int from, int to) in Outline.Runs)
            {
                for (int index = from; index < to; index++)
                {
                    if (change < changes.Count && changes[change].Slot == index)
                    {
                        Change c = changes[change++];
                        if (c.Kind == ChangeKind.OldBase && !ReadOldRecord(schema, slots, c))
                        {
                            return PacketError.NoBase;
                        }
                    }
                    else if (index < slots.Count)
                    {
                        ReadRecord(schema, slots[index], Header.Stamp.Tick, bases.TicksOf(slots[index].Track));
                    }
                }
            }
            return change == changes.Count ? PacketError.None : PacketError.Malformed;
        }

        // However old its base is, the coders take it for the oldest that a header may list.
        private bool ReadOldRecord(Schema schema, List<Slot> slots, Change c)
        {
            uint tick = Header.Stamp.Tick - (uint)c.Age;
            bool found = c.Slot < slots.Count && slots[c.Slot].Track.HasRow(tick);
            if (found)
            {
                ReadRecord(schema, slots[c.Slot], tick + Header.MaxAge, 1UL << Header.MaxAge);
            }
            return found;
        }

        // Adds the entry of a slot that has known ticks to build on, and reads the numbers that are in delta's codes.
        private void ReadRecord(Schema schema, Slot slot, uint tick, ulong known)
        {
            if (known == 0)
            {
                return;
            }
            Cell newest = slot.Track.CellAt(tick - (uint)Ages.Newest(known));
            History history = slot.Track.History(tick, known);
            int at = Add(new Entry { Slot = slot.Index, Id = slot.Id, Class = newest.Class, Owned = newest.Owned }, schema);
            if (programs?[newest.Class] != null)
            {
                modelled.Add((Entries.Count - 1, history));
            }
            else
            {
                Delta.Read(Reader, schema.Classes[newest.Class].CommonFields, history, Numbers, at);
            }
            if (newest.Owned)
            {
                Delta.Read(Reader, schema.Classes[newest.Class].OwnerFields, history, Numbers, at);
            }
        }

        // Reads the range-coded end of the body.
        private bool ReadModelledRecords(Schema schema)
        {
            ranges.Start(Reader.Rest, Reader.UsedBits);
            foreach ((int entry, History history) in modelled)
            {
                int kind = Entries[entry].Class;
                coder.Read(ranges, programs![kind]!, schema.Classes[kind].Turns, history, Numbers, entry * schema.Stride);
            }
            return !ranges.Broken;
        }

        // Adds an entry, and returns where its row starts.
        private int Add(Entry entry, Schema schema)
        {
            Entries.Add(entry);
            int end = Entries.Count * schema.Stride;
            if (end > Numbers.Length)
            {
                Array.Resize(ref Numbers, 2 * end);
            }
            return end - schema.Stride;
        }

        private byte Digest(Schema schema)
        {
            Digest digest = default;
            for (int i = 0; i < Entries.Count; i++)
            {
                Entry e = Entries[i];
                digest.Add(e.Id, Numbers, i * schema.Stride, schema.Classes[e.Class].Width(e.Owned));
            }
            return digest.Finish(Header.Stamp);
        }
    }
}
