#nullable enable
namespace Mlreckon
{
    /// <summary>The small number that stands for an entity on one connection, and all that is known of it.</summary>
    internal sealed class Slot
    {
        public readonly Track Track = new Track();
        public readonly int Index;
        public ulong Id;

        // What the game has been told.
        public ulong Unread; // the ticks with the entity that no call of Events has reached
        public int? ShownClass; // while the entity is shown
        public uint? WentTick; // if it has been shown, and has gone

        public Slot(int index) => Index = index;
    }
}
