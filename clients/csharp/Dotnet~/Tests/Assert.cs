using System;
using System.Collections.Generic;

namespace Mlreckon.Tests
{
    internal static class Assert
    {
        public static void True(bool holds, string what)
        {
            if (!holds)
            {
                throw new InvalidOperationException("not true: " + what);
            }
        }

        public static void Equal<T>(T got, T want, string what) => True(EqualityComparer<T>.Default.Equals(got, want), $"{what} is {want}; got {got}");

        public static void Throws<T>(string cause, Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T e) when (e.Message.Contains(cause, StringComparison.Ordinal))
            {
                return;
            }
            True(false, $"it throws {typeof(T).Name} with \"{cause}\"");
        }
    }
}
