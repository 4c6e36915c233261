#nullable enable
using System;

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

    /// <summary>The part of a drawn entity that holds a field.</summary>
    internal enum Member { Values, Pos, Vel, Facing, Rotation }

    /// <summary>One replicated property of an entity.</summary>
    public sealed class Field
    {
        private const int MaxTurn = 1 << 20;

        internal readonly Member Member;
        internal readonly double Unit; // what a whole number of 1 stands for
        internal readonly Turn Turn;
        internal readonly int Width; // its whole numbers in a row
        internal int First; // where they start

        internal Field(string name, FieldKind kind, double step, bool ownerOnly, bool planar)
        {
            (Member member, FieldKind required) = name switch
            {
                "pos" => (Member.Pos, FieldKind.Vector),
                "vel" => (Member.Vel, FieldKind.Vector),
                "facing" => (Member.Facing, FieldKind.Angle),
                "rotation" => (Member.Rotation, FieldKind.Rotation),
                _ => (Member.Values, kind),
            };
            bool validStep = kind switch
            {
                FieldKind.Vector or FieldKind.Scalar => step is >= 1e-30 and <= 1e30,
                FieldKind.Angle => step is >= 360.0 / MaxTurn and <= 180,
                FieldKind.Rotation => step is >= 0.0001 and <= 45,
                _ => kind == FieldKind.Discrete,
            };
            if (!validStep || kind != required)
            {
                throw new FormatException($"field \"{name}\" has the wrong kind or step");
            }
            Name = name;
            Kind = kind;
            Step = step;
            OwnerOnly = ownerOnly;
            Member = member;
            Width = kind == FieldKind.Vector && planar ? 2 : Values;
            Turn = new Turn(kind == FieldKind.Angle ? (int)Math.Floor(360 / step + 0.5) : 0);
            Unit = kind == FieldKind.Angle ? (member == Member.Facing ? 2 * Math.PI : 360) / Turn.Steps : step;
        }

        /// <summary>Its name.</summary>
        public string Name { get; }
        /// <summary>Its kind.</summary>
        public FieldKind Kind { get; }
        /// <summary>Its precision, in the game's unit or in degrees. It is 0 for a discrete field.</summary>
        public double Step { get; }
        /// <summary>Whether only the entity's owners are sent it. For others its values are NaN.</summary>
        public bool OwnerOnly { get; }
        /// <summary>Where it starts in an entity's values, or -1 if <see cref="Entity"/> holds it.</summary>
        public int Value { get; internal set; } = -1;

        internal int Values => Kind switch { FieldKind.Vector => 3, FieldKind.Rotation => 4, _ => 1 };

        /// <summary>Puts the field's drawn values, which are the first of v, in their place.</summary>
        internal void Set(Quat v, ref Entity entity, Span<double> values)
        {
            switch (Member)
            {
                case Member.Pos:
                    entity.Pos = new Vec(v.X, v.Y, v.Z);
                    break;
                case Member.Vel:
                    entity.Vel = new Vec(v.X, v.Y, v.Z);
                    break;
                case Member.Facing:
                    entity.Facing = v.X;
                    break;
                case Member.Rotation:
                    entity.Rotation = v;
                    break;
                default:
                    for (int i = 0; i < Values && Value + i < values.Length; i++)
                    {
                        values[Value + i] = i switch { 0 => v.X, 1 => v.Y, 2 => v.Z, _ => v.W };
                    }
                    break;
            }
        }
    }
}
