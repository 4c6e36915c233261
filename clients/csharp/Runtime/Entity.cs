#nullable enable
using System.Runtime.InteropServices;

namespace Mlreckon
{
    /// <summary>A position or a velocity in the game's unit and the sender's <see cref="Axes"/>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vec
    {
        /// <summary>A coordinate.</summary>
        public double X, Y, Z;

        /// <summary>Makes a vector.</summary>
        public Vec(double x, double y, double z) => (X, Y, Z) = (x, y, z);
    }

    /// <summary>
    /// One entity, as it is observed or drawn. It holds the fields pos, vel, facing and rotation. Any others are
    /// its values, in declared order: 3 for a vector, 4 for a rotation and 1 for the rest, with angles in degrees.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)] // as mlr_entity in the C library
    public struct Entity
    {
        private const uint TeleportedFlag = 4;

        /// <summary>The game's own id.</summary>
        public ulong Id;
        /// <summary>The field pos, or zero.</summary>
        public Vec Pos;
        /// <summary>The field vel, or zero.</summary>
        public Vec Vel;
        /// <summary>The field facing, which is the yaw of the sender's <see cref="Axes"/>, or NaN.</summary>
        public double Facing;
        /// <summary>The field rotation, or zero.</summary>
        public Quat Rotation;
        /// <summary>Its place among the declared classes.</summary>
        public int Class;
        private uint flags;

        /// <summary>Tells a sender that the entity did not travel here. A receiver does not set it.</summary>
        public bool Teleported
        {
            readonly get => flags == TeleportedFlag;
            set => flags = value ? TeleportedFlag : 0;
        }
    }
}
