#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>The packets that the body in hand builds on, and the ticks that those give each slot.</summary>
    internal sealed class Bases
    {
        private readonly PacketLog log;
        private readonly List<long> packets = new List<long>(Timeline.Window); // newest first
        private long seq; // of the body
        private uint tick; // likewise
        // The ticks of the bases, by their age from the body's, and those at which one base covered every slot.
        private ulong listed, listedWhole;

        public Bases(PacketLog log) => this.log = log;

        /// <summary>The stamp of the newest base, or the default if there is none.</summary>
        public Stamp Reference => packets.Count > 0 ? log[packets[0]].Stamp : default;

        /// <summary>The ticks from the receiver's newest to the body's; at most a window.</summary>
        public int Ahead { get; private set; }

        /// <summary>Whether the body, or one of its bases, has left the window.</summary>
        public bool TooOld => Ahead <= -Timeline.Window || (listed != 0 && Ages.Oldest(listed) - Ahead >= Timeline.Window);

        /// <summary>Looks up the packets that a header lists. Returns the first that has not been decoded, or null if all have.</summary>
        public long? Find(long bodySeq, Header header)
        {
            seq = bodySeq;
            packets.Clear();
            long next = seq - 1;
            foreach ((int skipped, int used) in header.Runs)
            {
                next -= skipped;
                for (int i = 0; i < used; i++, next--)
                {
                    if (!log.Has(next))
                    {
                        return next;
                    }
                    packets.Add(next);
                }
            }
            return null;
        }

        /// <summary>Notes the ticks of the bases, given the body's, and reports whether all are in range.</summary>
        public bool Mark(uint bodyTick, Timeline line)
        {
            tick = bodyTick;
            Ahead = line.Known == 0 ? Timeline.Window : Math.Min((int)(tick - line.Tick), Timeline.Window);
            listed = 0;
            listedWhole = 0;
            foreach (long number in packets)
            {
                ref Logged packet = ref log[number];
                uint age = tick - packet.Stamp.Tick;
                if (age is < 1 or > Header.MaxAge)
                {
                    return false;
                }
                packet.ListedBy = seq;
                listed |= 1UL << (int)age;
                listedWhole |= packet.All ? 1UL << (int)age : 0;
            }
            return true;
        }

        /// <summary>Returns the ticks that a slot's record builds on, by their age from the body's. With none, it has no record.</summary>
        public ulong TicksOf(Track track)
        {
            ulong known = HistoryOf(track), emptyBefore = FromBody(track.Held & ~track.Present) & ~1UL;
            return Ages.Newest(emptyBefore) < Ages.Newest(known) ? 0 : known;
        }

        /// <summary>Returns the ticks at which a base carried a slot's entity, by their age from the body's, back to a start.</summary>
        public ulong HistoryOf(Track track)
        {
            ulong present = FromBody(track.Present), known = present & listedWhole;
            for (ulong rest = present & listed & ~listedWhole; rest != 0; rest = Bits.WithoutLowest(rest))
            {
                int age = Ages.Newest(rest);
                uint carrier = track.CellAt(tick - (uint)age).Seq;
                if ((uint)log[carrier].Seq == carrier && log[carrier].ListedBy == seq)
                {
                    known |= 1UL << age;
                }
            }
            int newest = Ages.Newest(known);
            int start = Ages.Newest(FromBody(track.Starts) & ~Ages.NewerThan(newest));
            return known & Ages.NewerThan(start + 1);
        }

        // Returns a mask with its ages counted from the body's tick.
        private ulong FromBody(ulong mask) => Ahead < 0 ? Bits.Down(mask, -Ahead) : Bits.Up(mask, Ahead);
    }
}
