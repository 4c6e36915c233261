#nullable enable
using System;
using System.Buffers.Binary;

namespace Mlreckon
{
    /// <summary>Keeps the sender's clock and the view's by the bodies that are decoded.</summary>
    internal sealed class Playback
    {
        private readonly Timeline line;
        private readonly SenderClock sender = new SenderClock();
        private readonly ViewClock view;
        private readonly PacketSet decoded = new PacketSet(0);
        private readonly BitWriter decodedRuns = new BitWriter(sizeof(ulong));
        private long heard, timeout;
        private int overDelta;

        public Playback(Timeline line, ViewClock view)
        {
            this.line = line;
            this.view = view;
        }

        /// <summary>How often the view has passed the newest snapshot.</summary>
        public long Stalls { get; set; }

        /// <summary>How long packets travel, as the sender last measured it.</summary>
        public long Delay => sender.Delay;

        public bool TimedOut(long now) => view.Started && now - heard > timeout;

        public View ViewAt(long now) => !view.Started || TimedOut(now)
            ? new View(View.Never, 0, 0)
            : new View(view.Time(now), (ushort)decoded.Newest, BinaryPrimitives.ReadUInt64LittleEndian(decodedRuns.Bytes));

        public long SenderTime(long now) => sender.Paused ? line.Time(0) : sender.Arriving(now) + sender.Delay;

        /// <summary>Call it before a later tick is stored.</summary>
        public void CountStall(long now) => Stalls += view.Started && IsStalled(view.Time(now)) ? 1 : 0;

        /// <summary>Takes in a body that was just stored, some ticks ahead of the newest before it.</summary>
        public void Add(long now, in Body body, Header header, int ahead, Schema schema, PacketLog log)
        {
            if (view.Started && (TimedOut(now) || ahead >= Timeline.Window))
            {
                view.SkipTo(now, line.Time(0)); // so that the world before the gap is not drawn again
            }
            heard = now;
            timeout = schema.Timeout;
            decoded.Add(body.Seq);
            decodedRuns.Clear();
            decoded.WriteRuns(decodedRuns, decoded.Newest - PacketSet.Window + 1, 0);
            overDelta = header.OverDelta > 0 ? header.OverDelta : overDelta;
            sender.Delay = header.Delay ?? sender.Delay;
            if (line.Paused)
            {
                sender.Paused = true;
                view.RunTo(now, line.Time(0));
                return;
            }
            if (sender.Stopped || (body.After != null && ahead > 0))
            {
                Observe(body, header.Stamp.Time, schema.Period, log);
            }
            view.Steer(now, sender, line.Time(0), schema);
        }

        /// <summary>Returns all but the totals and the loss.</summary>
        public ReceiverStats Stats(long now)
        {
            var stats = new ReceiverStats { RoundTrip = Nanos.ToTimeSpan(2 * Delay), Stalls = Stalls, OverDelta = overDelta / Header.SavingUnit };
            long time = ViewAt(now).At;
            if (time != View.Never)
            {
                stats.ViewDelay = Nanos.ToTimeSpan(Math.Max(SenderTime(now) - time, 0));
                stats.Stalled = IsStalled(time);
                stats.Backlog = Bits.Count(line.Known & ~line.Reached(time));
            }
            return stats;
        }

        private bool IsStalled(long viewTime) => viewTime > line.Time(0) && !line.Paused;

        // Both clocks go by when packets arrived, and not by when they could be decoded. So the
        // view delay covers the usual loss, and a repair that takes longer is bridged by extrapolation.
        private void Observe(in Body body, long sent, long period, PacketLog log)
        {
            view.Waiting |= sender.Observe(sent, body.Arrived, period);
            if (body.After is long after && log.Has(after) && log[after].Stamp.Time < sent)
            {
                view.Delay?.Observe(body.Arrived, sender.Arriving(body.Arrived) - log[after].Stamp.Time);
            }
        }
    }
}
