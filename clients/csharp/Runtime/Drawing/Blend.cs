#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>A moment between two rows of one entity. It draws with the same bits on every platform.</summary>
    internal struct Blend
    {
        // A spin is taken to have been steady if it ends within a step over this of where that would put it.
        private const int SpinTolerance = 4;

        public int[] Rows;
        public int From, To; // where they start
        /// <summary>How far the moment is from one to the other. Above 1 the position carries on, and all else is as in the second.</summary>
        public double Share;
        /// <summary>The seconds for which the position carries on at the velocity, if the class has both.</summary>
        public double Coast;

        // If ticks are missing between the two rows, a fast spin may have gone the long way round.
        // Then the gap is how far apart they are, and the spin is two earlier rows that are one tick apart.
        public int Gap, SpinFrom, SpinTo;

        /// <summary>Returns the entity but for its id, and writes as many of its values as fit.</summary>
        public readonly Entity Draw(Schema schema, Cell cell, Span<double> values)
        {
            var entity = new Entity { Class = cell.Class, Facing = double.NaN };
            foreach (Field f in schema.Classes[cell.Class].AllFields)
            {
                if (cell.Owned || !f.OwnerOnly)
                {
                    Quat drawn = DrawField(f);
                    f.Set(schema.Axes?.Convert(f, drawn) ?? drawn, ref entity, values);
                }
                else if (f.Member == Member.Values)
                {
                    f.Set(new Quat(double.NaN, double.NaN, double.NaN, double.NaN), ref entity, values);
                }
            }
            // An engine's axes only swap and negate ours, so this gives the same bits in either.
            if (Coast > 0 && schema.Classes[cell.Class].Coasts)
            {
                entity.Pos.X += entity.Vel.X * Coast;
                entity.Pos.Y += entity.Vel.Y * Coast;
                entity.Pos.Z += entity.Vel.Z * Coast;
            }
            return entity;
        }

        // A field has up to four values, which a quaternion holds without garbage.
        private readonly Quat DrawField(Field f)
        {
            double u = f.Member == Member.Pos ? Share : Math.Min(Share, 1);
            return f.Kind switch
            {
                FieldKind.Rotation => DrawRotation(f.First, u),
                FieldKind.Angle => new Quat { X = DrawAngle(f, u) },
                FieldKind.Discrete => new Quat { X = Rows[(u < 1 ? From : To) + f.First] },
                _ => new Quat(DrawAxis(f, 0, u), DrawAxis(f, 1, u), DrawAxis(f, 2, u), 0),
            };
        }

        private readonly double DrawAxis(Field f, int axis, double u)
        {
            if (axis >= f.Width)
            {
                return 0;
            }
            double from = Rows[From + f.First + axis], to = Rows[To + f.First + axis];
            return (from + (to - from) * u) * f.Unit;
        }

        private readonly double DrawAngle(Field f, double u)
        {
            int from = Rows[From + f.First], to = Rows[To + f.First], turn = f.Turn.Steps;
            if (from == turn || to == turn)
            {
                from = to = u < 1 ? from : to;
            }
            if (from == turn)
            {
                return double.NaN;
            }
            int change = f.Turn.Wrap(to - from);
            if (Gap > 0)
            {
                int step = f.Turn.Wrap(Rows[SpinTo + f.First] - Rows[SpinFrom + f.First]), miss = f.Turn.Wrap(change - step * Gap);
                if (SpinTolerance * Math.Abs(miss) < Math.Abs(step))
                {
                    change = step * Gap + miss;
                }
            }
            double steps = from + change * u;
            return (steps - turn * Math.Floor(steps / turn + 0.5)) * f.Unit;
        }

        private readonly Quat DrawRotation(int first, double u)
        {
            const double NearlyHalfATurn = 0.125; // the product of two rotations is the cosine of half the angle between them
            Quat from = Quat.Of(Rows, From + first), to = Quat.Of(Rows, To + first);
            if (Gap == 0 || u >= 1)
            {
                return Quat.Slerp(from, to, u);
            }
            Quat step = Quat.Of(Rows, SpinTo + first).Times(Quat.Of(Rows, SpinFrom + first).Inverse()).Nearest(Quat.Identity);

            // Follow the spin tick by tick.
            double ticks = u * Gap;
            int passed = (int)ticks;
            Quat end = from, before = default, after = default;
            bool wentFar = false;
            for (int tick = 0; tick < Gap; tick++)
            {
                Quat next = step.Times(end);
                if (tick == passed)
                {
                    before = end;
                    after = tick == Gap - 1 ? to : next;
                }
                end = next;
                wentFar |= end.Dot(from) < NearlyHalfATurn;
            }
            // One less a cosine grows as the square of the angle.
            bool steady = SpinTolerance * SpinTolerance * (1 - Math.Abs(end.Dot(to))) < 1 - step.W;
            return wentFar && steady ? Quat.Slerp(before, after, ticks - passed) : Quat.Slerp(from, to, u);
        }
    }
}
