#nullable enable
using System;
using static Mlreckon.Server.Native;

namespace Mlreckon.Server
{
    /// <summary>
    /// Lets senders share what they learn. Together they take the time and memory of one, and a new sender starts with their
    /// model. They must have the same classes, Planar, Axes and time between snapshots. It may be disposed while they use it.
    /// </summary>
    public sealed class Learner : IDisposable
    {
        /// <summary>Makes a learner, to give to each sender as <see cref="SenderOptions.Learner"/>.</summary>
        public Learner()
        {
            Check(mlr_learner_new(out ulong handle));
            Handle = handle;
        }

        internal ulong Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Free(Handle);
    }
}
