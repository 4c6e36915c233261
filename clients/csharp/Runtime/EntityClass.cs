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
