#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>What a packet hands on to those that have it as their newest base.</summary>
    internal struct Stamp
    {
        public uint Tick;
        public long Time;
        public uint Model; // the hash of the model that the body may use; 0 for none
        // Of the last entity that came whole: in this packet, or else as its newest base has it, or else 0.
        // It is final only once the packet's changes have been read.
        public ulong LastId;
    }

    /// <summary>The start of a body. It gives most things as they differ from the stamp of its newest base.</summary>
    internal sealed class Header
    {
        /// <summary>The oldest tick that a header may list. The rest of the window is for packets that come late.</summary>
        public const int MaxAge = 48;
        /// <summary>The most packets that a header's runs pass.</summary>
        public const int MaxReach = 1 << 15;
        /// <summary>The value of <see cref="OverDelta"/> that stands for 1.</summary>
        public const double SavingUnit = 128;

        private const int MaxRuns = 1024, MostNearly = 16;
        private const int RunOrder = 2, NearOrder = 1, JitterOrder = 10, TickOrder = 8, TimeOrder = 16;
        private const long DelayUnit = 100 * Nanos.Microsecond;
        private const long MaxTime = (1L << 52) * Nanos.Microsecond; // so that no sum of two overflows
        private const ulong MaxZigzagged = 2 * MaxTime / Nanos.Microsecond;

        /// <summary>Each run skips some packets, then names some as bases. They go back from the packet before this one.</summary>
        public readonly List<(int Skipped, int Used)> Runs = new List<(int, int)>(Timeline.Window);
        public Stamp Stamp;
        public long? Delay; // one way, as the sender measures it
        public int OverDelta; // the recent size of snapshots over that in delta's codes; 0 if left out
        public byte? Digest;

        private enum BasesForm { LastPackets, AfterSkipped, ListedRuns }

        private enum TimeForm { OnTime, Jittered, NearlyOnTime, Unusual }

        /// <summary>Reads the start of a header, from which its bases can be found.</summary>
        public void ReadRuns(BitReader r, Schema schema)
        {
            Runs.Clear();
            var form = (BasesForm)r.Unary((int)BasesForm.ListedRuns);
            if (form != BasesForm.ListedRuns)
            {
                Runs.Add((form == BasesForm.LastPackets ? 0 : 1 + r.Bounded(RunOrder, MaxReach), schema.Depth));
                return;
            }
            int reach = 0;
            for (int runs = r.Bounded(0, MaxRuns); runs > 0; runs--)
            {
                int skipped = r.Bounded(RunOrder, MaxReach), used = 1 + r.Bounded(RunOrder, MaxReach);
                Runs.Add((skipped, used));
                reach += skipped + used;
            }
            if (reach > MaxReach)
            {
                r.Break();
            }
        }

        /// <summary>Reads the rest, given the stamp of the newest base, or the default if there is none.</summary>
        public void ReadRest(BitReader r, Schema schema, Stamp reference)
        {
            Stamp = reference;
            Delay = null;
            OverDelta = 0;
            Digest = null;
            if (Runs.Count == 0)
            {
                Stamp.Tick = (uint)r.Bounded(TickOrder, uint.MaxValue);
                Stamp.Time = Unzigzag(r.Bounded(TimeOrder, MaxZigzagged));
                ReadExtras(r);
                return;
            }
            int ticks = Runs[0].Skipped + 1;
            TimeForm form = ReadTimeForm(r);
            if (form == TimeForm.Unusual)
            {
                int given = r.Bounded(0, MaxAge);
                ticks = given > 0 ? given : ticks;
                ReadExtras(r);
                form = ReadTimeForm(r);
            }
            ulong off = form switch
            {
                TimeForm.Jittered => r.Bounded(JitterOrder, MaxZigzagged),
                TimeForm.NearlyOnTime => 1 + (ulong)r.Bounded(NearOrder, MostNearly - 1),
                _ => 0,
            };
            Stamp.Tick += (uint)ticks;
            Stamp.Time += schema.Ticks(Math.Min(ticks, MaxAge)) + Unzigzag(off);
            if (form == TimeForm.Unusual || ticks > MaxAge || Stamp.Time < reference.Time || Stamp.Time > MaxTime)
            {
                r.Break();
            }
        }

        private static TimeForm ReadTimeForm(BitReader r) => (TimeForm)r.Unary((int)TimeForm.Unusual);

        private static long Unzigzag(ulong micros) => Bits.Unzigzag(micros) * Nanos.Microsecond;

        private void ReadExtras(BitReader r)
        {
            if (r.Flag())
            {
                Delay = (long)r.Read(16) * DelayUnit;
            }
            if (r.Flag())
            {
                OverDelta = (int)r.Read(8);
            }
            if (r.Flag())
            {
                Stamp.Model = (uint)r.Read(32);
            }
            if (r.Flag())
            {
                Digest = (byte)r.Read(8);
            }
        }
    }
}
