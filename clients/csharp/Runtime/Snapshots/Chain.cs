#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>
    /// Decodes each body once those that it builds on have been, and rebuilds lost ones from parity.
    /// It is all that a receiver forgets when its connection starts again.
    /// </summary>
    internal sealed class Chain
    {
        // If so many packets in a row come late or to nothing, for far longer than a repair takes, the two ends disagree.
        private const int MaxIdle = 8;
        private const int PatienceTicks = 24;
        private const long ShortestPatience = Nanos.Second, LongestPatience = 3 * Nanos.Second;

        public readonly World World;
        public readonly Playback Playback;
        /// <summary>Is given each body that was decoded. The tests check its rows.</summary>
        public Action<Decoder>? Decoded;

        private readonly Streams streams;
        private readonly Models models;
        private readonly ParityDecoder parity = new ParityDecoder();
        private readonly WaitingRoom waiting = new WaitingRoom();
        private readonly WaitingRoom.Retry retry; // made once, as a delegate is garbage
        private readonly PacketLog log = new PacketLog();
        private readonly Bases bases;
        private readonly Decoder decoder = new Decoder();
        private long newestArrived;
        private int idle; // packets that came late or to nothing since a newest one was last decoded
        private long idleSince;

        public Chain(Streams streams, Models models, EventQueue events, ViewClock clock)
        {
            this.streams = streams;
            this.models = models;
            World = new World(events);
            Playback = new Playback(World.Line, clock);
            bases = new Bases(log);
            retry = StillWaits;
        }

        private enum Outcome { Applied, Waits, TooLate, Failed }

        /// <summary>Whether the two ends disagree on what the receiver has. Only a hello mends that.</summary>
        public bool OutOfStep { get; private set; }

        /// <summary>Decodes a body that has just arrived, or has it wait. It reports whether its packet is to be acknowledged.</summary>
        public bool Offer(long now, Body body, out PacketError error)
        {
            Outcome outcome = Decode(now, ref body, out error);
            if (outcome == Outcome.Waits)
            {
                waiting.Add(body);
            }
            bool late = outcome == Outcome.Applied && body.After == null; // as all are, for a long time, after one with a damaged number
            if (late || outcome is Outcome.Waits or Outcome.TooLate)
            {
                NoteIdle(now);
            }
            return outcome is Outcome.Applied or Outcome.Waits;
        }

        /// <summary>Rebuilds what a packet's parity allows, and decodes each body that no longer has to wait.</summary>
        public void Repair(long now, long seq, Envelope packet, long newest)
        {
            newestArrived = newest;
            parity.Add(seq, packet);
            foreach (long lost in parity.Rebuilt)
            {
                waiting.Add(new Body { Seq = lost, Bytes = parity.BodyOf(lost), Arrived = now });
            }
            waiting.RetryAll(now, retry);
        }

        /// <summary>Counts a packet that came late or could not be decoded.</summary>
        public void NoteIdle(long now)
        {
            if (idle == 0)
            {
                idleSince = now;
            }
            idle++;
            OutOfStep |= idle >= MaxIdle && now - idleSince > Patience();
        }

        // How long a sender may need to notice that its chain has broken, and to start another, even if that breaks too.
        private long Patience()
        {
            long wait = streams.Schema?.Ticks(PatienceTicks) ?? 0;
            return Math.Clamp(wait, ShortestPatience, LongestPatience) + 2 * Playback.Delay;
        }

        private bool StillWaits(long now, ref Body body)
        {
            if (OutOfStep || body.Seq <= newestArrived - PacketSet.Window)
            {
                return false;
            }
            bool blocked = body.Needs is long needed && !log.Has(needed);
            return blocked || Decode(now, ref body, out _) == Outcome.Waits; // a failure shows as the error of the next packet
        }

        // A body that passed its checksum and makes no sense shows that an earlier one was damaged.
        private Outcome Decode(long now, ref Body body, out PacketError error)
        {
            error = PacketError.None;
            if (streams.Schema is not Schema schema)
            {
                return Outcome.Waits;
            }
            if (log.Has(body.Seq)) // it was rebuilt before it came
            {
                return Outcome.Applied;
            }
            Outcome outcome = ReadHeader(ref body, schema);
            if (outcome is Outcome.Waits or Outcome.TooLate)
            {
                return outcome;
            }
            error = outcome == Outcome.Failed ? PacketError.Malformed : decoder.Decode(schema, World, bases, models);
            if (error != PacketError.None)
            {
                OutOfStep = true;
                return Outcome.Failed;
            }
            Commit(now, body, schema);
            return Outcome.Applied;
        }

        // Gives Applied if the rest of the body can be decoded.
        private Outcome ReadHeader(ref Body body, Schema schema)
        {
            BitReader r = decoder.Reader;
            Header header = decoder.Header;
            r.Start(body.Bytes, body.Lead);
            header.ReadRuns(r, schema);
            if (r.Broken)
            {
                return Outcome.Failed;
            }
            body.Needs = bases.Find(body.Seq, header);
            if (body.Needs != null)
            {
                return Outcome.Waits;
            }
            header.ReadRest(r, schema, bases.Reference);
            return r.Broken || !bases.Mark(header.Stamp.Tick, World.Line) ? Outcome.Failed
                : bases.TooOld ? Outcome.TooLate
                : World.Line.Fits(bases.Ahead, header.Stamp.Time) ? Outcome.Applied : Outcome.Failed;
        }

        private void Commit(long now, in Body body, Schema schema)
        {
            if (bases.Ahead > 0)
            {
                Playback.CountStall(now);
            }
            World.Store(decoder, body.Seq, bases.Ahead, schema.Stride);
            if (Playback.TimedOut(now))
            {
                World.Slots.ForEach(slot => slot.Track.Lingers = false);
            }
            log.Add(body.Seq, decoder.Header.Stamp, decoder.Outline.All, World.Line.Tick);
            if (body.After != null)
            {
                idle = 0;
            }
            Playback.Add(now, body, decoder.Header, bases.Ahead, schema, log);
            Decoded?.Invoke(decoder);
        }
    }
}
