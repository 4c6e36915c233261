#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Puts a stream's bytes back in order.</summary>
    internal sealed class Lane
    {
        private const int OffsetBits = 21, Window = 256 << 10;

        // The ready bytes are from start to gap. Those that came early lie between gap and end.
        private byte[] data = Array.Empty<byte>();
        private bool[] has = Array.Empty<bool>();
        private int start, gap, end;
        private long gapOffset; // in the stream

        /// <summary>The bytes that have arrived in order and are not consumed. They are valid until the next segment is added.</summary>
        public ArraySegment<byte> Ready => new ArraySegment<byte>(data, start, gap - start);

        public void Consume(int count) => start += count;

        /// <summary>Takes in a segment. It reports false, and takes nothing, if that lies past the window, where no sender goes.</summary>
        public bool Add(in Segment segment)
        {
            int ahead = (int)(Bits.Unwrap(segment.Offset, gapOffset, OffsetBits) - gapOffset), reach = ahead + segment.Data.Count;
            if (reach > Window)
            {
                return false;
            }
            Extend(reach);
            for (int i = Math.Max(ahead, 0); i < reach; i++)
            {
                data[gap + i] = segment.Data[i - ahead];
                has[gap + i] = true;
            }
            for (; gap < end && has[gap]; gap++)
            {
                gapOffset++;
            }
            return true;
        }

        // Makes room for some bytes past the gap.
        private void Extend(int reach)
        {
            if (gap + reach > data.Length)
            {
                Array.Copy(data, start, data, 0, end - start);
                Array.Copy(has, start, has, 0, end - start);
                gap -= start;
                end -= start;
                start = 0;
                // Half stays free, so that moving the bytes down takes constant time for each.
                int size = Math.Max(data.Length, Bits.RoundUp(2 * (gap + reach)));
                Array.Resize(ref data, size);
                Array.Resize(ref has, size);
            }
            for (; end < gap + reach; end++)
            {
                has[end] = false;
            }
        }
    }
}
