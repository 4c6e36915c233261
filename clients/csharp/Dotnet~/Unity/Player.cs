using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Reflection;
using System.Threading;
using UnityEngine;

namespace Mlreckon.Tests
{
    /// <summary>Calls the sample component as Unity would, against the server of examples/udp: Player PORT</summary>
    internal static class Player
    {
        private const int Runners = 3, Places = 10;
        private static readonly TimeSpan Timeout = TimeSpan.FromMinutes(1);

        private static void Main(string[] args)
        {
            var client = new AvatarClient { port = int.Parse(args[0]), prefab = new GameObject() };
            var places = new HashSet<float>();
            var watch = Stopwatch.StartNew();
            Call(client, "Start");
            while (places.Count < Places)
            {
                Assert.True(watch.Elapsed < Timeout, "the avatars move");
                Call(client, "Update");
                if (UnityEngine.Object.Scene.Count == Runners)
                {
                    UnityEngine.Object.Scene.ForEach(avatar => CheckRunner(avatar.transform));
                    places.Add(UnityEngine.Object.Scene[0].transform.position.x);
                }
                Thread.Sleep(16);
            }
            Call(client, "OnDestroy");
            Console.WriteLine($"the Unity component drew {Runners} avatars in {Places} places");
        }

        // The runners lap level circles round the origin, anticlockwise from above, and face along them.
        private static void CheckRunner(Transform runner)
        {
            Vector3 at = runner.position, forward = runner.forward;
            double radius = Math.Sqrt(at.x * at.x + at.z * at.z);
            double alongCircle = (at.x * forward.z - at.z * forward.x) / radius;
            Assert.True(at.y == 0 && radius > 4 && alongCircle > 0.9, "an avatar is on its track, and faces along it");
        }

        private static void Call(MonoBehaviour component, string message) =>
            component.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)!.Invoke(component, null);
    }
}
