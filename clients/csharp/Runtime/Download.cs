#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>A schema or a model, as far as its blocks have arrived.</summary>
    internal sealed class Download
    {
        private const int BlockSize = 256;

        private uint hash;
        private bool[] has = Array.Empty<bool>();
        private int missing;

        public enum Progress { Malformed, EarlierFile, Taken, Completed }

        public byte[] Data { get; private set; } = Array.Empty<byte>();

        /// <summary>Takes in what follows a packet's header. Only the newest packet may start another file.</summary>
        public Progress Add(ReadOnlySpan<byte> body, bool newest)
        {
            var r = new BitReader(body);
            (uint named, long size, long at) = ((uint)r.Read(32), (long)r.Read(32), (long)r.Read(32) * BlockSize);
            ReadOnlySpan<byte> blocks = r.Rest;
            long end = at + blocks.Length;
            if (blocks.IsEmpty || size > EntropyModel.MaxBytes || end > size || (end < size && blocks.Length % BlockSize != 0))
            {
                return Progress.Malformed;
            }
            if (named != hash || size != Data.Length)
            {
                if (!newest && Data.Length > 0)
                {
                    return Progress.EarlierFile;
                }
                missing = (int)(size + BlockSize - 1) / BlockSize;
                (hash, Data, has) = (named, new byte[size], new bool[missing]);
            }
            if (missing == 0)
            {
                return Progress.Taken;
            }
            blocks.CopyTo(Data.AsSpan((int)at));
            for (long block = at / BlockSize; block * BlockSize < end; block++)
            {
                missing -= has[block] ? 0 : 1;
                has[block] = true;
            }
            if (missing == 0 && Bits.Crc32(Data) != hash)
            {
                Data = Array.Empty<byte>();
                return Progress.Malformed;
            }
            return missing == 0 ? Progress.Completed : Progress.Taken;
        }
    }
}
