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

        internal static Quat Identity => new Quat(0, 0, 0, 1);

        internal static Quat Of(int[] row, int at) => new Quat(row[at], row[at + 1], row[at + 2], row[at + 3]).Unit();

        // Sines differ between platforms, so this halves the arc until a straight line will do.
        internal static Quat Slerp(Quat a, Quat b, double u)
        {
            const double Straight = 0.9995; // the cosine of an arc that is short enough
            b = b.Nearest(a);
            while (a.Dot(b) < Straight)
            {
                Quat middle = Mix(1, a, 1, b);
                u += u;
                if (u < 1)
                {
                    b = middle;
                }
                else
                {
                    a = middle;
                    u--;
                }
            }
            return Mix(1 - u, a, u, b);
        }

        internal readonly double Dot(Quat p) => X * p.X + Y * p.Y + Z * p.Z + W * p.W;

        internal readonly Quat Inverse() => new Quat(-X, -Y, -Z, W);

        // Returns whichever of itself and its negative is nearer to p. They are the same rotation.
        internal readonly Quat Nearest(Quat p) => Dot(p) < 0 ? new Quat(-X, -Y, -Z, -W) : this;

        // Returns the rotation p followed by this one.
        internal readonly Quat Times(Quat p) => new Quat(
            Dot(new Quat(p.W, p.Z, -p.Y, p.X)),
            Dot(new Quat(-p.Z, p.W, p.X, p.Y)),
            Dot(new Quat(p.Y, -p.X, p.W, p.Z)),
            Dot(new Quat(-p.X, -p.Y, -p.Z, p.W)));

        private static Quat Mix(double a, Quat q, double b, Quat p) =>
            new Quat(a * q.X + b * p.X, a * q.Y + b * p.Y, a * q.Z + b * p.Z, a * q.W + b * p.W).Unit();

        private readonly Quat Unit()
        {
            double length = Math.Sqrt(Dot(this));
            return length == 0 ? Identity : new Quat(X / length, Y / length, Z / length, W / length);
        }
    }
}
