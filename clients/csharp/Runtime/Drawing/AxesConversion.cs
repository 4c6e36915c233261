#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>Turns what snapshots carry, which has z up, into an engine's axes.</summary>
    internal sealed class AxesConversion
    {
        private const double Clockwise = -Math.PI / 180; // a degree of such a yaw, seen from above

        private bool swapsYZ, negatesY;
        private bool mirrored; // which reverses every rotation
        private double zeroYaw; // the facing of a yaw of 0
        private double yawUnit; // in radians
        private double yawTurn, leastYaw; // in that unit

        /// <summary>Returns null if there is nothing to convert.</summary>
        public static AxesConversion? To(Axes axes) => axes switch
        {
            Axes.ZUp => null,
            Axes.Unity => new AxesConversion { swapsYZ = true, mirrored = true, zeroYaw = Math.PI / 2, yawUnit = Clockwise, yawTurn = 360 },
            Axes.Godot => new AxesConversion { swapsYZ = true, negatesY = true, zeroYaw = Math.PI / 2, yawUnit = 1, yawTurn = 2 * Math.PI, leastYaw = -Math.PI },
            Axes.Unreal => new AxesConversion { negatesY = true, mirrored = true, yawUnit = Clockwise, yawTurn = 360, leastYaw = -180 },
            _ => throw new FormatException("the schema's axes are unknown"),
        };

        public Quat Convert(Field f, Quat v)
        {
            if (f.Member == Member.Facing)
            {
                return new Quat { X = Yaw(v.X) };
            }
            if (f.Kind is not (FieldKind.Vector or FieldKind.Rotation))
            {
                return v;
            }
            v.Y = Signed(v.Y, negatesY);
            if (swapsYZ)
            {
                (v.Y, v.Z) = (v.Z, v.Y);
            }
            return mirrored && f.Kind == FieldKind.Rotation ? new Quat(Signed(v.X, true), Signed(v.Y, true), Signed(v.Z, true), v.W) : v;
        }

        // It never gives a negative zero.
        private static double Signed(double v, bool negate) => v == 0 ? 0 : negate ? -v : v;

        private double Yaw(double facing)
        {
            const double Slack = 1e-12; // keeps a yaw of 0 from coming out as a hair under a full turn
            double yaw = (facing - zeroYaw) / yawUnit, turns = Math.Floor((yaw - leastYaw) / yawTurn + Slack);
            return Math.Max(yaw - turns * yawTurn, leastYaw);
        }
    }
}
