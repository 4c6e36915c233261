#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Mlreckon
{
    /// <summary>A rotation, as a quaternion.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Quat
    {
        /// <summary>A component.</summary>
        public double X, Y, Z, W;

        /// <summary>Makes a quaternion.</summary>
        public Quat(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);

        internal static Quat Of(int[] row, int at) => new Quat(row[at], row[at + 1], row[at + 2], row[at + 3]).Unit();

        // Sines differ between platforms, so this halves the arc until a straight line will do.
        internal static Quat Slerp(Quat a, Quat b, double u)
        {
            const double Straight = 0.9995; // the cosine of an arc that is short enough
            if (b.Dot(a) < 0)
            {
                b = new Quat(-b.X, -b.Y, -b.Z, -b.W);
            }
            for (; u > 1; u--)
            {
                (a, b) = (b, Mix(-1, a, 2 * a.Dot(b), b));
            }
            while (a.Dot(b) < Straight)
            {
                Quat middle = Mix(1, a, 1, b);
                u += u;
                (a, b, u) = u < 1 ? (a, middle, u) : (middle, b, u - 1);
            }
            return Mix(1 - u, a, u, b);
        }

        private static Quat Mix(double a, Quat q, double b, Quat p) =>
            new Quat(a * q.X + b * p.X, a * q.Y + b * p.Y, a * q.Z + b * p.Z, a * q.W + b * p.W).Unit();

        private readonly double Dot(Quat p) => X * p.X + Y * p.Y + Z * p.Z + W * p.W;

        private readonly Quat Unit()
        {
            double length = Math.Sqrt(Dot(this));
            return length == 0 ? new Quat(0, 0, 0, 1) : new Quat(X / length, Y / length, Z / length, W / length);
        }
    }
}
