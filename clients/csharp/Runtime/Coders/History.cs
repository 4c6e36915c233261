#nullable enable
namespace Mlreckon
{
    /// <summary>The rows that a record builds on.</summary>
    internal readonly struct History
    {
        public readonly int[] Rows; // a ring, by tick
        public readonly ulong Known; // bit i is set for the tick i before the record's; never bit 0
        private readonly int stride;
        private readonly uint tick;

        public History(int[] rows, int stride, uint tick, ulong known)
        {
            Rows = rows;
            Known = known;
            this.stride = stride;
            this.tick = tick;
        }

        /// <summary>Returns where the row of an age starts.</summary>
        public int At(int age) => Timeline.Place(tick - (uint)age) * stride;
    }
}
