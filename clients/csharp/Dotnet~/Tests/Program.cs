using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Mlreckon.Tests
{
    /// <summary>
    /// Runs from the repository's root, on .NET and on Mono:
    ///   Tests record FILE          synthetic play, to train on
    ///   Tests MODEL                every test, given the entropy model of that play
    ///   Tests replay FILE...       the golden test, on files from clients/internal/transcript
    ///   Tests load SECONDS         the binding under load
    ///   Tests bench FILE...        the time to decode 128 entities, on such files
    /// </summary>
    internal static class Program
    {
        private static int Main(string[] args)
        {
            IEnumerable<(string Name, Action Run)> tests = args[0] switch
            {
                "record" => new (string, Action)[] { ("recording", () => Match.Record(args[1])) },
                "replay" => args.Skip(1).Select(path => (path, (Action)(() => Console.WriteLine($"{Transcript.Replay(path)} rows")))),
                "bench" => args.Skip(1).Select(path => (path, (Action)(() => Benchmark.Run(path)))),
                "load" => new (string, Action)[] { ("under load", () => LoadTest.Run(TimeSpan.Parse("0:0:" + args[1], null))) },
                _ => ReceiverTests.All().Concat(OriginTests.All()).Concat(ModelTests.All(File.ReadAllBytes(Path.ChangeExtension(args[0], "client")))).Concat(SenderTests.All(args[0])).Concat(GameplayTests.All()),
            };
            int passed = 0, failed = 0;
            foreach ((string name, Action run) in tests)
            {
                try
                {
                    run();
                    Console.WriteLine($"ok   {name}");
                    passed++;
                }
                catch (Exception e)
                {
                    Console.WriteLine($"FAIL {name}: {e}");
                    failed++;
                }
            }
            Console.WriteLine($"{passed} passed, {failed} failed");
            return failed == 0 && passed > 0 ? 0 : 1;
        }
    }
}
