#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>Finds how the parities after a lost packet add up to its parts.</summary>
    internal sealed class ParitySolver
    {
        // An equation is how much of each parity it is made of, and then the weight of each unknown.
        private const int Horizon = ParityCode.Horizon, FirstUnknown = Horizon;
        private const int MaxMissing = ParityCode.MaxSpan + Horizon;

        private readonly byte[][] rows = new byte[Horizon][];
        private readonly List<long> missing = new List<long>(MaxMissing); // the packets whose parts are the unknowns
        private int count, end; // of the equations, and of their columns

        public ParitySolver()
        {
            for (int i = 0; i < rows.Length; i++)
            {
                rows[i] = new byte[FirstUnknown + MaxMissing * ParityCode.MaxParts];
            }
        }

        /// <summary>Reports whether the parities with so many parts can rebuild a lost packet.</summary>
        public bool Solve(ParityDecoder packets, long lost, int parts)
        {
            WriteEquations(packets, lost, parts);
            if (count < parts)
            {
                return false;
            }
            Eliminate();
            // Each of the first equations must have its own part as its only unknown.
            for (int part = 0; part < parts; part++)
            {
                for (int column = FirstUnknown; column < end; column++)
                {
                    if ((rows[part][column] != 0) != (column == FirstUnknown + part))
                    {
                        return false;
                    }
                }
            }
            return true;
        }

        /// <summary>Returns, once solved, how much a part has of the parity that is 1 + i packets after the lost one.</summary>
        public byte Factor(int part, int i) => Galois.Times(Galois.Inverse(rows[part][FirstUnknown + part]))[rows[part][i]];

        private void WriteEquations(ParityDecoder packets, long lost, int parts)
        {
            missing.Clear();
            missing.Add(lost);
            count = 0;
            for (int i = 0; i < Horizon; i++)
            {
                long carrier = lost + 1 + i;
                ParityCode code = packets.CodeOf(carrier);
                if (code.Parts != parts)
                {
                    continue;
                }
                byte[] row = rows[count++];
                Array.Clear(row, 0, row.Length);
                row[i] = 1;
                for (int back = 1; back <= code.Span; back++)
                {
                    for (int part = 0; part < parts && !packets.Has(carrier - back); part++)
                    {
                        row[FirstUnknown + Place(carrier - back) * parts + part] = ParityCode.Weight(back, part);
                    }
                }
            }
            end = FirstUnknown + missing.Count * parts;
        }

        // Returns a packet's place among the missing, and adds it if it is new.
        private int Place(long seq)
        {
            if (!missing.Contains(seq))
            {
                missing.Add(seq);
            }
            return missing.IndexOf(seq);
        }

        // Brings the equations to reduced echelon form, except that a leading weight need not be 1.
        private void Eliminate()
        {
            for (int column = FirstUnknown, done = 0; column < end && done < count; column++)
            {
                int found = done;
                while (found < count && rows[found][column] == 0)
                {
                    found++;
                }
                if (found == count)
                {
                    continue;
                }
                (rows[done], rows[found]) = (rows[found], rows[done]);
                for (int i = 0; i < count; i++)
                {
                    if (i != done && rows[i][column] != 0)
                    {
                        Cancel(rows[i], rows[done], column);
                    }
                }
                done++;
            }
        }

        private void Cancel(byte[] row, byte[] pivot, int column)
        {
            byte factor = Galois.Times(row[column])[Galois.Inverse(pivot[column])];
            byte[] times = Galois.Times(factor);
            for (int i = 0; i < end; i++)
            {
                row[i] ^= times[pivot[i]];
            }
        }
    }
}
