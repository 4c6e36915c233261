#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Mlreckon
{
    /// <summary>How a field is rounded and drawn.</summary>
    public enum FieldKind
    {
        /// <summary>x, y and z.</summary>
        Vector = 1,
        /// <summary>A direction, interpolated the short way round.</summary>
        Angle,
        /// <summary>A quaternion x, y, z, w.</summary>
        Rotation,
        /// <summary>One quantity.</summary>
        Scalar,
        /// <summary>A whole number, which is never interpolated.</summary>
        Discrete,
    }

    /// <summary>One replicated property of an entity.</summary>
    public sealed class Field
    {
        private const int MaxTurn = 1 << 20;

        private readonly double unit; // what a whole number of 1 stands for

        internal Field(string name, FieldKind kind, double step, bool planar, int first, int value)
        {
            FieldKind? role = name switch
            {
                "pos" or "vel" => FieldKind.Vector,
                "facing" => FieldKind.Angle,
                "rotation" => FieldKind.Rotation,
                _ => null,
            };
            bool valid = kind switch
            {
                FieldKind.Vector or FieldKind.Scalar => step is >= 1e-30 and <= 1e30,
                FieldKind.Angle => step is >= 360.0 / MaxTurn and <= 180,
                FieldKind.Rotation => step is >= 0.0001 and <= 45,
                _ => kind == FieldKind.Discrete,
            };
            if (!valid || (role ?? kind) != kind)
            {
                throw new FormatException($"field \"{name}\" has the wrong kind or step");
            }
            (Name, Kind, Step, First, Value) = (name, kind, step, first, role == null ? value : -1);
            Width = kind == FieldKind.Vector && planar ? 2 : Values;
            Turn = new Turn(kind == FieldKind.Angle ? (int)Math.Floor(360 / step + 0.5) : 0);
            unit = kind == FieldKind.Angle ? (role == null ? 360 : 2 * Math.PI) / Turn.Steps : step;
        }

        /// <summary>Its name.</summary>
        public string Name { get; }
        /// <summary>Its kind.</summary>
        public FieldKind Kind { get; }
        /// <summary>Its precision, in the game's unit or in degrees.</summary>
        public double Step { get; }
        /// <summary>Where it starts in an entity's values, or -1 if <see cref="Entity"/> holds it.</summary>
        public int Value { get; }

        internal int Values => Kind switch { FieldKind.Vector => 3, FieldKind.Rotation => 4, _ => 1 };

        // Its whole numbers in a row.
        internal int First { get; }
        internal int Width { get; }
        internal Turn Turn { get; }

        /// <summary>Draws the field a share u of the way from the row at a to that at b. Above 1, u extrapolates.</summary>
        internal void Draw(int[] rows, int a, int b, double u, ref Entity e, Span<double> values)
        {
            (a, b) = (a + First, b + First);
            Quat v = Kind switch
            {
                FieldKind.Rotation => Quat.Slerp(Quat.Of(rows, a), Quat.Of(rows, b), u),
                FieldKind.Angle => new Quat { X = DrawAngle(rows[a], rows[b], u) },
                FieldKind.Discrete => new Quat { X = rows[u < 1 ? a : b] },
                _ => new Quat(Axis(0), Axis(1), Axis(2), 0),
            };
            double Axis(int i) => i < Width ? (rows[a + i] + ((double)rows[b + i] - rows[a + i]) * u) * unit : 0;

            if (Value >= 0)
            {
                for (int i = 0; i < Values && Value + i < values.Length; i++)
                {
                    values[Value + i] = i switch { 0 => v.X, 1 => v.Y, 2 => v.Z, _ => v.W };
                }
            }
            else if (Kind == FieldKind.Vector)
            {
                (Name == "pos" ? ref e.Pos : ref e.Vel) = new Vec(v.X, v.Y, v.Z);
            }
            else if (Kind == FieldKind.Angle)
            {
                e.Facing = v.X;
            }
            else
            {
                e.Rotation = v;
            }
        }

        private double DrawAngle(int from, int to, double u)
        {
            int turn = Turn.Steps;
            if (from == turn || to == turn)
            {
                from = to = u < 1 ? from : to;
            }
            double steps = from + Turn.Wrap(to - from) * u;
            return from == turn ? double.NaN : (steps - turn * Math.Floor(steps / turn + 0.5)) * unit;
        }
    }

    /// <summary>The steps in which an angle goes once round, or 0 for any other number. An unknown angle is the turn itself.</summary>
    internal readonly struct Turn
    {
        public readonly int Steps;

        public Turn(int steps) => Steps = steps;

        /// <summary>Returns a difference the short way round.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Wrap(int d) => Steps == 0 ? d : Reduce(d + Steps / 2) - Steps / 2;

        public int Add(int from, int change) => Steps == 0 || change == 0 ? from + change : Reduce(from + change);

        private int Reduce(int v) => (uint)v < (uint)Steps ? v : (v % Steps + Steps) % Steps;
    }
}
