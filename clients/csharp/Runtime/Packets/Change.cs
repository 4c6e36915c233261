#nullable enable
namespace Mlreckon
{
    /// <summary>Why a slot is not simply coded against the header's bases.</summary>
    internal enum ChangeKind
    {
        Whole, // the entity's numbers follow the change, with no base
        Removal,
        OldBase, // its record builds on one row that is older than the header's bases
    }

    /// <summary>An entry in the list that follows the outline, by rising slot.</summary>
    internal struct Change
    {
        private const int GapOrder = 3, IdOrder = 6, StartAgeOrder = 0, BaseAgeOrder = 5, MaxBaseAge = 1 << 20;

        public int Slot;
        public ChangeKind Kind;
        public int Age; // the ticks since the old base, or since a whole entity came into view or teleported

        // Of a whole entity:
        public ulong Id;
        public byte Class;
        public bool Owned;

        /// <summary>Reads a change whose slot is at least next.</summary>
        public static Change Read(BitReader r, Schema schema, int next)
        {
            var c = new Change { Slot = next + r.Bounded(GapOrder, Outline.MaxSlots), Kind = (ChangeKind)r.Unary((int)ChangeKind.OldBase) };
            if (c.Kind == ChangeKind.Whole)
            {
                c.Id = r.Number(IdOrder);
                c.Class = (byte)r.Read(schema.ClassBits);
                c.Owned = c.Class < schema.Classes.Length && schema.Classes[c.Class].OwnerFields.Length > 0 && r.Flag();
                c.Age = r.Bounded(StartAgeOrder, Timeline.Window);
            }
            else if (c.Kind == ChangeKind.OldBase)
            {
                c.Age = r.Bounded(BaseAgeOrder, MaxBaseAge);
            }
            if (c.Slot >= Outline.MaxSlots || c.Class >= schema.Classes.Length)
            {
                r.Break();
            }
            return c;
        }
    }
}
