#nullable enable
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>Follows the header, and says which slots the packet covers. A slot stands for an entity on one connection.</summary>
    internal sealed class Outline
    {
        public const int MaxSlots = (1 << 19) - 1;
        private const int CountOrder = 1, SkipOrder = 1, TakeOrder = 0;

        public readonly List<(int From, int To)> Runs = new List<(int, int)>(); // rising, with gaps between them
        public bool All; // the packet covers every slot, and lists no runs
        public bool HasChanges;
        public bool Modelled; // the header's model codes the records of the classes that it has

        public void Read(BitReader r, bool hasModel)
        {
            Runs.Clear();
            bool usual = r.Flag();
            All = usual || r.Flag();
            HasChanges = !usual && r.Flag();
            Modelled = hasModel && (usual || r.Flag());
            int next = 0;
            for (int runs = All ? 0 : r.Bounded(CountOrder, MaxSlots); runs > 0; runs--)
            {
                int from = next + r.Bounded(SkipOrder, MaxSlots), to = from + 1 + r.Bounded(TakeOrder, MaxSlots);
                if (to > MaxSlots || r.Broken)
                {
                    r.Break();
                    return;
                }
                Runs.Add((from, to));
                next = to + 1;
            }
        }
    }
}
