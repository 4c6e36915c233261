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
        private const int FirstGapOrder = 5, GapOrder = 4, IdOrder = 6, IdStepOrder = 1, StartAgeOrder = 0, OriginOrder = 6, BaseAgeOrder = 5;
        private const int MaxBaseAge = 1 << 20;
        private const ulong MaxIdStep = 1 << 20; // zigzagged

        public int Slot;
        public ChangeKind Kind;
        public int Age; // the ticks since the old base, or since a whole entity came into view or teleported

        // Of a whole entity:
        public ulong Id;
        public byte Class;
        public bool Owned;
        public int? Origin; // the slot against whose history its first field, a vector, is coded

        /// <summary>Reads a change whose slot is at least next, given the id of the last whole entity.</summary>
        public static Change Read(BitReader r, Schema schema, int next, ulong lastId)
        {
            int gap = r.Bounded(next == 0 ? FirstGapOrder : GapOrder, Outline.MaxSlots);
            var c = new Change { Slot = next + gap, Kind = (ChangeKind)r.Unary((int)ChangeKind.OldBase) };
            if (c.Kind == ChangeKind.Whole)
            {
                c.ReadWhole(r, schema, lastId);
            }
            else if (c.Kind == ChangeKind.OldBase)
            {
                c.Age = r.Bounded(BaseAgeOrder, MaxBaseAge);
            }
            if (c.Slot >= Outline.MaxSlots)
            {
                r.Break();
            }
            return c;
        }

        private static ulong ReadId(BitReader r, ulong lastId)
        {
            bool isStep = r.Flag();
            return isStep ? lastId + 1 + (ulong)Bits.Unzigzag(r.Bounded(IdStepOrder, MaxIdStep)) : r.Number(IdOrder);
        }

        private void ReadWhole(BitReader r, Schema schema, ulong lastId)
        {
            Id = ReadId(r, lastId);
            Class = (byte)r.Read(schema.ClassBits);
            if (Class >= schema.Classes.Length)
            {
                r.Break();
                return;
            }
            EntityClass kind = schema.Classes[Class];
            Owned = kind.OwnerFields.Length > 0 && r.Flag();
            Age = r.Bounded(StartAgeOrder, Timeline.Window);
            Origin = r.Flag() ? r.Bounded(OriginOrder, Outline.MaxSlots) : null;
            if (Origin != null && kind.CommonFields[0].Kind != FieldKind.Vector)
            {
                r.Break();
            }
        }
    }
}
