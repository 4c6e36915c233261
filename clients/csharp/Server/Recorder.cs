#nullable enable
using System;
using System.Threading;
using static Mlreckon.Server.Native;

namespace Mlreckon.Server
{
    /// <summary>Writes what a sender observes to a file. A tick never waits for it.</summary>
    public sealed class Recorder : IDisposable
    {
        private long handle;

        internal Recorder(ulong handle) => this.handle = (long)handle;

        /// <summary>Returns how many observations were left out, because writing failed or fell far behind.</summary>
        public long Dropped()
        {
            Check(mlr_recorder_dropped((ulong)handle, out long dropped));
            return dropped;
        }

        /// <summary>Finishes the file.</summary>
        /// <exception cref="SenderException">A write failed, as with a full disk.</exception>
        public void Dispose() => Check(mlr_free((ulong)Interlocked.Exchange(ref handle, 0)));
    }
}
