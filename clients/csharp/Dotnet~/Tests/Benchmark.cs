using System;
using System.Collections.Generic;
using System.Diagnostics;

namespace Mlreckon.Tests
{
    internal static class Benchmark
    {
        private const int Passes = 5, Entities = 128;

        /// <summary>Times each packet of a file, and prints the last pass's time for 128 entities. Earlier passes warm the JIT.</summary>
        public static void Run(string path)
        {
            (TimeSpan Now, byte[] Bytes)[] packets = Transcript.Packets(path);
            List<byte[]> models = Transcript.Models(path);
            var times = new List<double>();
            for (int pass = 0; pass < Passes; pass++)
            {
                int decoded = 0;
                var receiver = new Receiver { Decoded = body => decoded += body.Entries.Count };
                models.ForEach(model => receiver.AddModel(model));
                times.Clear();
                foreach ((TimeSpan now, byte[] bytes) in packets)
                {
                    decoded = 0;
                    long start = Stopwatch.GetTimestamp();
                    receiver.Apply(now, bytes);
                    double ms = (Stopwatch.GetTimestamp() - start) * 1e3 / Stopwatch.Frequency;
                    if (decoded > 0)
                    {
                        times.Add(ms * Entities / decoded);
                    }
                }
            }
            times.Sort();
            Console.WriteLine($"{Entities} entities: median {times[times.Count / 2]:F3} ms, 99th percentile {times[times.Count * 99 / 100]:F3} ms, over {times.Count} packets");
        }
    }
}
