#nullable enable
namespace Mlreckon
{
    /// <summary>An engine's convention for positions, rotations and yaw. The sender names it, and receivers draw in it.</summary>
    public enum Axes
    {
        /// <summary>Right-handed with z up. Facing is in radians from +x towards +y, and is drawn from -π up to π.</summary>
        ZUp,
        /// <summary>Left-handed with y up. Facing is eulerAngles.y: degrees from +z towards +x, drawn from 0 up to 360.</summary>
        Unity,
        /// <summary>Right-handed with y up. Facing is in radians from -z towards -x, and is drawn from -π up to π.</summary>
        Godot,
        /// <summary>Left-handed with z up. Facing is in degrees from +x towards +y, and is drawn from -180 up to 180.</summary>
        Unreal,
    }
}
