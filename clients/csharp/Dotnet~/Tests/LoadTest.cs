using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using Mlreckon.Server;

namespace Mlreckon.Tests
{
    /// <summary>
    /// Uses the binding while the runtime sends its signals: to stop threads for a collection, and for a null
    /// reference or a division by zero. A fault here ends the process.
    /// </summary>
    internal static class LoadTest
    {
        private static readonly int[] Zero = { 0 };
        private static readonly string?[] Null = { null };

        public static void Run(TimeSpan duration)
        {
            using var match = new Match();
            Client[] clients = Enumerable.Range(0, 4).Select(_ => new Client(match.Sender.Join())).ToArray();
            Action[] work = clients.Select(client => (Action)(() => Serve(match, client)))
                .Concat(new Action[] { Churn, Spin, Fault, Collect }).ToArray();
            (var failures, var rounds, var watch) = (new ConcurrentQueue<Exception>(), new int[work.Length], Stopwatch.StartNew());
            Thread[] threads = work.Select((round, i) => new Thread(() =>
            {
                try
                {
                    for (; rounds[i] < 10 || watch.Elapsed < duration; rounds[i]++)
                    {
                        round();
                    }
                }
                catch (Exception e)
                {
                    failures.Enqueue(e);
                }
            })).ToArray();
            Array.ForEach(threads, thread => thread.Start());
            Array.ForEach(threads, thread => thread.Join());
            Assert.True(failures.IsEmpty, "no thread failed: " + failures.FirstOrDefault());
            Console.WriteLine($"     {rounds.Take(clients.Length).Sum()} ticks, {GC.CollectionCount(0)} collections, {rounds[^2]} rounds of exceptions");
        }

        private static void Serve(Match match, Client client)
        {
            TimeSpan now;
            lock (match)
            {
                match.Step();
                now = match.Now;
            }
            client.Exchange(now);
            Assert.Throws<SenderException>("InterestRadius", () => client.Peer.Follow(1));
            Fault();
        }

        // Threads that start, call into Go and end.
        private static void Churn()
        {
            var thread = new Thread(() =>
            {
                using var match = new Match();
                match.Play(2, new Client(match.Sender.Join()));
            });
            thread.Start();
            thread.Join();
        }

        // A loop with no call in it can only be stopped by a signal.
        private static void Spin()
        {
            for (int i = 0; i < 3_000_000; i++)
            {
                Zero[0] &= i;
            }
        }

        private static void Fault()
        {
            Assert.Throws<NullReferenceException>("", () => Zero[0] = Null[0]!.Length);
            Assert.Throws<DivideByZeroException>("", () => Zero[0] = Null.Length / Zero[0]);
        }

        private static void Collect()
        {
            GC.Collect(0);
            Thread.Sleep(1);
        }
    }
}
