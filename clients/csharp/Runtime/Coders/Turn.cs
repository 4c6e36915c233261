#nullable enable
using System.Runtime.CompilerServices;

namespace Mlreckon
{
    /// <summary>The steps in which an angle goes once round, or 0 for any other number. An unknown angle is the turn itself.</summary>
    internal readonly struct Turn
    {
        public readonly int Steps;

        public Turn(int steps) => Steps = steps;

        /// <summary>Returns a difference the short way round.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Wrap(int d) => Steps == 0 ? d : Reduce(d + Steps / 2) - Steps / 2;

        public int Add(int from, int change) => Steps == 0 || change == 0 ? from + change : Reduce(from + change);

        private int Reduce(int v) => (uint)v < (uint)Steps ? v : (v % Steps + Steps) % Steps;
    }
}
