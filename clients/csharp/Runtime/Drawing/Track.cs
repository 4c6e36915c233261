#nullable enable
using System;

namespace Mlreckon
{
    /// <summary>What a row of a track is.</summary>
    internal struct Cell
    {
        public uint Tick;
        public uint Seq; // the low bits of the packet that brought it
        public byte Class;
        public bool Owned; // it has the fields for the owner only
    }

    /// <summary>The last ticks of one slot.</summary>
    internal sealed partial class Track
    {
        private const int Window = Timeline.Window, Lingering = Window;

        public ulong Held; // a packet covered the slot
        public ulong Present; // and it had its entity
        public ulong Starts; // the entity came into view or teleported, so nothing carries over from before
        /// <summary>A budget or an outage may leave a slot unsent for longer than the window. It is then drawn as it last was.</summary>
        public bool Lingers;

        // There is a place for each tick of the window, and then one for the row that lingers.
        // A place keeps its row until another is stored there, however old it gets.
        private int[] rows = Array.Empty<int>();
        private Cell[] cells = Array.Empty<Cell>();
        private int stride;
        private long lingeringTime;

        /// <summary>Moves the masks on by some ticks, up to a window. Call it before the timeline moves on.</summary>
        public void Advance(Timeline line, int ticks)
        {
            int leaving = Ages.Newest(Held & ~Ages.NewerThan(Window - ticks));
            bool wasPresent = Bits.Has(Present, leaving);
            Held = Bits.Up(Held, ticks);
            Present = Bits.Up(Present, ticks);
            Starts = Bits.Up(Starts, ticks);
            if (leaving == Window)
            {
                return;
            }
            // No view is older than the window, so a row is of no use if the next one is at its very end.
            Lingers = wasPresent && !Bits.Has(Held, Window - 1);
            if (Lingers)
            {
                lingeringTime = line.Time(leaving);
                cells[Lingering] = cells[line.PlaceOfAge(leaving)];
                Array.Copy(rows, RowAt(line, leaving), rows, Lingering * stride, stride);
            }
        }

        /// <summary>Keeps the entity's row of a tick with some age. All rows of a track have the same length.</summary>
        public void Store(int age, Cell cell, int[] numbers, int at, int length)
        {
            if (stride == 0)
            {
                stride = length;
                rows = new int[(Window + 1) * stride];
                cells = new Cell[Window + 1];
            }
            Present |= 1UL << age;
            cells[Timeline.Place(cell.Tick)] = cell;
            Array.Copy(numbers, at, rows, Timeline.Place(cell.Tick) * stride, stride);
        }

        /// <summary>Leaves the slot empty at every tick.</summary>
        public void ForgetEntity()
        {
            Present = 0;
            Starts = 0;
            Lingers = false;
        }

        /// <summary>Returns what was last stored in the place of a tick. Something must have been stored in the track.</summary>
        public Cell CellAt(uint tick) => cells[Timeline.Place(tick)];

        /// <summary>Reports whether it still has the row of a tick, which may be older than the window.</summary>
        public bool HasRow(uint tick) => stride > 0 && CellAt(tick).Tick == tick;

        public History History(uint tick, ulong known) => new History(rows, stride, tick, known);

        private int RowAt(Timeline line, int age) => line.PlaceOfAge(age) * stride;
    }
}
