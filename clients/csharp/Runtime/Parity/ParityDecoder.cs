#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>Keeps the last packets, and rebuilds a lost one from the parity of the next few.</summary>
    internal sealed class ParityDecoder
    {
        private const int Kept = 256; // far more than the horizon, as packets overtake each other

        /// <summary>The packets that the last one let it rebuild.</summary>
        public readonly List<long> Rebuilt = new List<long>(ParityCode.Horizon);

        private readonly Stored[] packets = new Stored[Kept];
        private readonly ParitySolver solver = new ParitySolver();
        private long newest;
        private int room; // for each packet in bytes, which holds its parity and then its body
        private byte[] bytes = Array.Empty<byte>(), rest = Array.Empty<byte>(), body = Array.Empty<byte>();

        public bool Has(long seq) => packets[Place(seq)].Filled && packets[Place(seq)].Seq == seq;

        public ParityCode CodeOf(long seq) => Has(seq) ? packets[Place(seq)].Code : default;

        /// <summary>Returns the body of a packet that it has. One that was rebuilt may have zeros added at its end.</summary>
        public ArraySegment<byte> BodyOf(long seq)
        {
            ref Stored p = ref packets[Place(seq)];
            return new ArraySegment<byte>(bytes, Place(seq) * room + p.ParitySize, p.BodySize);
        }

        public void Add(long seq, Envelope packet)
        {
            Rebuilt.Clear();
            newest = Math.Max(newest, seq);
            if (seq > newest - Kept + ParityCode.MaxSpan + ParityCode.Horizon)
            {
                Store(seq, packet.Code, packet.Parity, packet.Protected ? packet.Body.AsSpan() : default);
                Repair(seq);
            }
        }

        private static int Place(long seq) => (int)(seq & (Kept - 1));

        private void Store(long seq, ParityCode code, ReadOnlySpan<byte> parity, ReadOnlySpan<byte> protectedBody)
        {
            int size = parity.Length + protectedBody.Length;
            if (size > room)
            {
                Grow(Bits.RoundUp(size));
            }
            packets[Place(seq)] = new Stored { Filled = true, Seq = seq, Code = code, ParitySize = parity.Length, BodySize = protectedBody.Length };
            parity.CopyTo(bytes.AsSpan(Place(seq) * room));
            protectedBody.CopyTo(BodyOf(seq));
        }

        private void Grow(int size)
        {
            var grown = new byte[Kept * size];
            for (int i = 0; i < Kept; i++)
            {
                Array.Copy(bytes, i * room, grown, i * size, room);
            }
            bytes = grown;
            room = size;
            rest = new byte[room];
            body = new byte[room * ParityCode.MaxParts];
        }

        // Rebuilds all that can be, now that one more packet is there.
        private void Repair(long added)
        {
            long end = Math.Min(added + ParityCode.MaxSpan, newest);
            for (long seq = Math.Max(added - ParityCode.Horizon, newest - Kept + 1); seq < end; seq++)
            {
                for (int parts = 2; parts <= ParityCode.MaxParts && !Has(seq); parts++)
                {
                    if (solver.Solve(this, seq, parts))
                    {
                        Rebuild(seq, parts);
                        Repair(seq);
                    }
                }
            }
        }

        private void Rebuild(long lost, int parts)
        {
            Array.Clear(body, 0, body.Length);
            int size = 0;
            for (int i = 0; i < ParityCode.Horizon; i++)
            {
                if (CodeOf(lost + 1 + i).Parts != parts)
                {
                    continue;
                }
                int length = SubtractKnown(lost + 1 + i);
                size = Math.Max(size, length * parts);
                for (int part = 0; part < parts; part++)
                {
                    byte[] times = Galois.Times(solver.Factor(part, i));
                    for (int at = 0; at < length; at++)
                    {
                        body[at * parts + part] ^= times[rest[at]];
                    }
                }
            }
            // A packet that was not protected counts as all zeros.
            bool wasProtected = Array.Exists(body, b => b != 0);
            Store(lost, default, default, body.AsSpan(0, wasProtected ? size : 0));
            if (wasProtected)
            {
                Rebuilt.Add(lost);
            }
        }

        // Sets rest to a packet's parity, less the bodies that are there, and returns its length.
        private int SubtractKnown(long carrier)
        {
            ParityCode code = CodeOf(carrier);
            int length = packets[Place(carrier)].ParitySize;
            Array.Copy(bytes, Place(carrier) * room, rest, 0, length);
            for (int back = 1; back <= code.Span; back++)
            {
                for (int part = 0; part < code.Parts && Has(carrier - back); part++)
                {
                    ArraySegment<byte> known = BodyOf(carrier - back);
                    byte[] times = Galois.Times(ParityCode.Weight(back, part));
                    for (int i = 0, at = known.Offset + part, end = known.Offset + known.Count; i < length && at < end; i++, at += code.Parts)
                    {
                        rest[i] ^= times[bytes[at]];
                    }
                }
            }
            return length;
        }

        private struct Stored
        {
            public bool Filled;
            public long Seq;
            public ParityCode Code;
            public int ParitySize, BodySize;
        }
    }
}
