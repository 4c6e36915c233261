#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>A receiver's figures for a dashboard.</summary>
    public struct ReceiverStats
    {
        /// <summary>How many packets were applied without an error.</summary>
        public long Packets { get; internal set; }
        /// <summary>The bytes of those packets.</summary>
        public long Bytes { get; internal set; }
        /// <summary>The round trip, as the sender last measured it.</summary>
        public TimeSpan RoundTrip { get; internal set; }
        /// <summary>The share of recent packets that have not arrived.</summary>
        public double Loss { get; internal set; }
        /// <summary>How far what is drawn is behind the sender's present.</summary>
        public TimeSpan ViewDelay { get; internal set; }
        /// <summary>The snapshots that have arrived and are not yet drawn.</summary>
        public int Backlog { get; internal set; }
        /// <summary>Whether the view is past the newest snapshot.</summary>
        public bool Stalled { get; internal set; }
        /// <summary>How often it has been.</summary>
        public long Stalls { get; internal set; }
        /// <summary>The recent payload over what delta would have taken, or 0 until the sender reports it.</summary>
        public double OverDelta { get; internal set; }
    }
}
