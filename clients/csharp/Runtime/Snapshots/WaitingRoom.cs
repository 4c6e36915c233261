#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>A packet's body, and how it came.</summary>
    internal struct Body
    {
        public long Seq;
        public ArraySegment<byte> Bytes;
        public int Lead; // bits of the first byte that are not its own
        public long Arrived;
        public long? After; // the newest packet before it, if it arrived and followed all others that had
        public long? Needs; // a base that it lacked
    }

    /// <summary>Holds the bodies whose bases, or whose schema, have yet to come.</summary>
    internal sealed class WaitingRoom
    {
        private const int LeastBuffer = 2048; // any packet of a usual MTU fits, so that every spare buffer will do

        private readonly List<Body> bodies = new List<Body>(); // by rising sequence number
        private readonly Stack<byte[]> spare = new Stack<byte[]>();

        /// <summary>Reports whether a body is to go on waiting, and may change it.</summary>
        public delegate bool Retry(long now, ref Body body);

        /// <summary>Keeps a copy of a body.</summary>
        public void Add(Body body)
        {
            int at = bodies.Count;
            while (at > 0 && bodies[at - 1].Seq >= body.Seq)
            {
                at--;
            }
            if (at < bodies.Count && bodies[at].Seq == body.Seq)
            {
                return;
            }
            int size = body.Bytes.Count;
            if (!spare.TryPop(out byte[]? buffer) || buffer.Length < size)
            {
                buffer = new byte[Math.Max(Bits.RoundUp(size), LeastBuffer)];
            }
            body.Bytes.CopyTo(buffer);
            body.Bytes = new ArraySegment<byte>(buffer, 0, size);
            bodies.Insert(at, body);
        }

        /// <summary>Tries each body again. One builds only on earlier ones, so one pass is enough.</summary>
        public void RetryAll(long now, Retry retry)
        {
            int left = 0;
            for (int i = 0; i < bodies.Count; i++)
            {
                Body body = bodies[i];
                if (retry(now, ref body))
                {
                    bodies[left++] = body;
                }
                else
                {
                    spare.Push(body.Bytes.Array!);
                }
            }
            bodies.RemoveRange(left, bodies.Count - left);
        }
    }
}
