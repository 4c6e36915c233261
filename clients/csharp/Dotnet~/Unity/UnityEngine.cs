using System.Collections.Generic;

// Stubs of the few parts of Unity's API that the sample uses.
namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public class Object
    {
        /// <summary>What has been instantiated and not destroyed. Unity has no such member.</summary>
        internal static readonly List<GameObject> Scene = new List<GameObject>();

        public static GameObject Instantiate(GameObject original)
        {
            var copy = new GameObject();
            Scene.Add(copy);
            return copy;
        }

        public static void Destroy(Object target) => Scene.Remove((GameObject)target);
    }

    public class Transform : Object
    {
        public Vector3 position { get; set; }
        public Vector3 eulerAngles { get; set; }
    }

    public sealed class GameObject : Object
    {
        public Transform transform { get; } = new Transform();
    }

    public class MonoBehaviour : Object { }

    public static class Application
    {
        public static bool runInBackground { get; set; }
    }
}
