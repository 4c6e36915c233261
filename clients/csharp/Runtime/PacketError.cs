#nullable enable
namespace Mlreckon
{
    /// <summary>Why a packet was refused. A refused packet changes nothing that is drawn.</summary>
    public enum PacketError
    {
        /// <summary>It was not refused.</summary>
        None,
        /// <summary>It is damaged or truncated.</summary>
        Malformed,
        /// <summary>It holds threshold updates, or is of another release's format.</summary>
        OtherVersion,
        /// <summary>The packets that start the connection never reached this receiver.</summary>
        NoFormat,
        /// <summary>It is from another connection. Each needs a new receiver.</summary>
        OtherConnection,
        /// <summary>It builds on something that this receiver lacks or has wrong. The sender will notice, and start again.</summary>
        NoBase,
        /// <summary>The sender's schema or model cannot be read.</summary>
        BadFile,
        /// <summary>It is coded with a model that this receiver was said to hold, and was never given.</summary>
        NoModel,
        /// <summary>It has messages, and 16 MiB of them wait for <see cref="Receiver.Events"/>. The sender sends them again.</summary>
        Unread,
        /// <summary>The receiver's fixed view delay is over 60 of this sender's snapshots.</summary>
        ViewDelayTooLong,
    }
}
