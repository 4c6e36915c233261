#nullable enable
using System;

namespace Mlreckon
{
    internal sealed partial class Track
    {
        private const int LookBack = 8; // how many ticks back a speed or a spin may come from
        private const int LongestSpin = 16; // the longest gap, in ticks, that a spin is followed across

        /// <summary>Gives the row that the slot is drawn from, in a view that has reached some ticks. It reports false if the slot is empty there.</summary>
        public bool Shows(Timeline line, ulong reached, out Cell cell)
        {
            int age = Ages.Newest(Held & reached);
            bool shown = age == Window ? Lingers : Bits.Has(Present, age);
            cell = shown ? cells[age == Window ? Lingering : line.PlaceOfAge(age)] : default;
            return shown;
        }

        /// <summary>Returns the moment at a time that has reached some ticks. The slot must show something there.</summary>
        public Blend BlendAt(Schema schema, Timeline line, long time, ulong reached)
        {
            int age = Ages.Newest(Held & reached);
            Blend blend = Exactly(line, age);
            if (age == Window)
            {
                return blend;
            }
            long since = time - line.Time(age);
            int next = Ages.Oldest(Held & Ages.NewerThan(age));
            if (next >= 0)
            {
                if (Joins(age, next))
                {
                    blend.To = RowAt(line, next);
                    blend.Share = (double)since / (line.Time(next) - line.Time(age));
                    FindSpin(ref blend, line, age, age - next);
                }
                return blend;
            }
            int before = Ages.Newest(Held & ~Ages.NewerThan(age + 1));
            long beyond = Math.Min(since, schema.Extrapolation);
            if (!Joins(before, age)) // so that a rocket does not hang at the muzzle
            {
                blend.Coast = (double)beyond / Nanos.Second;
            }
            else if (before - age <= LookBack && line.Time(before) < line.Time(age)) // in a pause two ticks have one time, and nothing moves
            {
                blend.From = RowAt(line, before);
                blend.Share = 1 + Math.Min((double)beyond / (line.Time(age) - line.Time(before)), Header.MaxAge);
            }
            return blend;
        }

        /// <summary>Returns the newest tick that covered the slot, exactly as it was sent. The slot must show something there.</summary>
        public Blend Newest(Timeline line, out long time)
        {
            int age = Ages.Newest(Held);
            time = age == Window ? lingeringTime : line.Time(age);
            return Exactly(line, age);
        }

        private Blend Exactly(Timeline line, int age)
        {
            int at = age == Window ? Lingering * stride : RowAt(line, age);
            return new Blend { Rows = rows, From = at, To = at };
        }

        // Reports whether the entity went from one age to a newer one without a break.
        private bool Joins(int older, int newer)
        {
            ulong between = Ages.NewerThan(older) & ~Ages.NewerThan(newer);
            return Bits.Has(Present, older) && Bits.Has(Present, newer) && (Starts & between) == 0;
        }

        // Gives a blend the last two ticks in a row up to an age, if a gap follows that.
        private void FindSpin(ref Blend blend, Timeline line, int age, int gap)
        {
            if (gap is < 2 or > LongestSpin)
            {
                return;
            }
            ulong followsAnother = Held & (Held >> 1);
            int later = Ages.Newest(followsAnother & ~Ages.NewerThan(age));
            if (later - age < LookBack && Joins(later + 1, age) && Bits.Has(Present, later))
            {
                blend.Gap = gap;
                blend.SpinFrom = RowAt(line, later + 1);
                blend.SpinTo = RowAt(line, later);
            }
        }
    }
}
