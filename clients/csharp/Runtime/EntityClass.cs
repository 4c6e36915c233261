#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Mlreckon
{
    /// <summary>A sort of entity, such as a player or a ball.</summary>
    public sealed class EntityClass
    {
        internal readonly Field[] AllFields;
        // A row has the fields that every peer is sent, which are all that a model knows of, and then the owner's.
        internal readonly Field[] CommonFields, OwnerFields;
        internal readonly Field[] FirstFields, LaterFields; // the first common one alone, and the rest, so that a spawn makes no garbage
        internal readonly bool Coasts; // the common fields include a position and a velocity
        internal readonly Turn[] Turns; // one for each number of the common fields
        private readonly int ownedWidth;

        internal EntityClass(string name, Field[] fields)
        {
            Name = name;
            AllFields = fields;
            CommonFields = Array.FindAll(fields, f => !f.OwnerOnly);
            OwnerFields = Array.FindAll(fields, f => f.OwnerOnly);
            if (CommonFields.Length == 0)
            {
                throw new FormatException($"class \"{name}\" has fields for the owner only");
            }
            FirstFields = CommonFields.Take(1).ToArray();
            LaterFields = CommonFields.Skip(1).ToArray();
            Coasts = CommonFields.Any(f => f.Member == Member.Pos) && CommonFields.Any(f => f.Member == Member.Vel);
            Turns = CommonFields.SelectMany(f => Enumerable.Repeat(f.Turn, f.Width)).ToArray();
            foreach (Field f in CommonFields.Concat(OwnerFields))
            {
                f.First = ownedWidth;
                ownedWidth += f.Width;
            }
            foreach (Field f in fields.Where(f => f.Member == Member.Values))
            {
                f.Value = Values;
                Values += f.Values;
            }
        }

        /// <summary>Its name, which may be empty.</summary>
        public string Name { get; }
        /// <summary>Its fields, in declared order.</summary>
        public IReadOnlyList<Field> Fields => AllFields;
        /// <summary>How many values each entity has.</summary>
        public int Values { get; }

        /// <summary>Returns how many numbers a peer is sent, which does or does not own the entity.</summary>
        internal int Width(bool owned) => owned ? ownedWidth : Turns.Length;
    }
}
