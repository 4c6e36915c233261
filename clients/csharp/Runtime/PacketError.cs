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
        /// <summary>It holds threshold updates, or is of a newer format.</summary>
        OtherVersion,
        /// <summary>The packets that start the connection never reached this receiver.</summary>
        NoFormat,
        /// <summary>It is from another connection. Each needs a new receiver.</summary>
        OtherConnection,
        /// <summary>It builds on a packet that was acknowledged and never applied.</summary>
        NoBase,
        /// <summary>The sender's schema or model cannot be read, or they do not fit each other.</summary>
        BadFile,
    }
}
