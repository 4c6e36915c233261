using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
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
            List<GameObject> scene = UnityEngine.Object.Scene;
            Call(client, "Start");
            foreach (int count in new[] { Runners, Runners - 1, Runners })
            {
                while (scene.Count != count || places.Count < Places)
                {
                    Assert.True(watch.Elapsed < Timeout, "the avatars move, and one goes and comes back");
                    Call(client, "Update");
                    scene.ForEach(avatar => CheckRunner(avatar.transform));
                    places.UnionWith(scene.Take(1).Select(avatar => avatar.transform.position.x));
                    Thread.Sleep(16);
                }
            }
            Call(client, "OnDestroy");
            Console.WriteLine($"the Unity component drew {Runners} avatars in {places.Count} places, and one went and came back");
        }

        // The runners lap level circles round the origin, clockwise from above, and face along them.
        private static void CheckRunner(Transform runner)
        {
            Vector3 at = runner.position;
            double radius = Math.Sqrt(at.x * at.x + at.z * at.z), yaw = runner.eulerAngles.y * Math.PI / 180;
            double alongCircle = (at.z * Math.Sin(yaw) - at.x * Math.Cos(yaw)) / radius;
            Assert.True(at.y == 0 && radius > 4 && alongCircle > 0.9, "an avatar is on its track, and faces along it");
        }

        private static void Call(MonoBehaviour component, string message) =>
            component.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)!.Invoke(component, null);
    }
}
