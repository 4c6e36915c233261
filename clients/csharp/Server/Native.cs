#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Mlreckon.Server
{
    /// <summary>An error that the C library reported.</summary>
    public sealed class SenderException : Exception
    {
        /// <summary>Makes an exception with no cause.</summary>
        public SenderException() { }

        /// <summary>Makes an exception with its cause.</summary>
        public SenderException(string message) : base(message) { }

        /// <summary>Makes an exception that another caused.</summary>
        public SenderException(string message, Exception inner) : base(message, inner) { }
    }

    /// <summary>The parts of mlreckon.h that a sender of snapshots needs.</summary>
    internal static class Native
    {
        public const int ShortBuffer = 3, BadPacket = 5, Backlog = 8, MaxValues = 256;
        private const int AbiVersion = 2;
        private const string Library = "mlreckon";

        // A static constructor runs before the first call below, and other threads wait for it.
        static Native()
        {
            mlr_restore_signals();
            if (mlr_abi_version() != AbiVersion)
            {
                throw new SenderException($"the library's ABI is {mlr_abi_version()}, and this package needs {AbiVersion}");
            }
        }

        [DllImport(Library)] public static extern void mlr_restore_signals();
        [DllImport(Library)] public static extern uint mlr_abi_version();
        [DllImport(Library)] public static extern IntPtr mlr_last_error();
        [DllImport(Library)] public static extern int mlr_free(ulong handle);
        [DllImport(Library)] public static extern int mlr_model_read(in byte bytes, int size, out ulong model);
        [DllImport(Library)] public static extern int mlr_model_client_file(ulong model, ref byte buffer, int capacity, out int size);
        [DllImport(Library)] public static extern int mlr_model_write(ulong model, ref byte buffer, int capacity, out int size);
        [DllImport(Library)] public static extern int mlr_learner_new(out ulong learner);
        [DllImport(Library)] public static extern int mlr_config_defaults(ulong model, ref Config config);
        [DllImport(Library)] public static extern int mlr_sender_new(in Config config, out ulong sender);
        [DllImport(Library)] public static extern int mlr_sender_new_snapshots(in Config config, Class[] classes, int count, out ulong sender);
        [DllImport(Library)] public static extern int mlr_sender_set_model(ulong sender, ulong model);
        [DllImport(Library)] public static extern int mlr_sender_model(ulong sender, out ulong model);
        [DllImport(Library)] public static extern int mlr_sender_broadcast(ulong sender, ulong id, in byte message, int size);
        [DllImport(Library)] public static extern int mlr_sender_tick_entities(ulong sender, long now, in Entity entities, int count, in double values, int stride);
        [DllImport(Library)] public static extern int mlr_sender_remove(ulong sender, in ulong ids, int count);
        [DllImport(Library)] public static extern int mlr_sender_join(ulong sender, out ulong peer);
        [DllImport(Library)] public static extern int mlr_sender_join_reliable(ulong sender, out ulong peer);
        [DllImport(Library)]
        public static extern int mlr_sender_packets(
            ulong sender, ref Budget budgets, int count, ref int next, ref byte buffer, int size, out Packet packets, int capacity, out int written);
        [DllImport(Library)] public static extern int mlr_sender_acks(ulong sender, in Ack acks, int count, in byte buffer, int size);
        [DllImport(Library)] public static extern int mlr_sender_delivered(ulong sender, in Delivery deliveries, int count);
        [DllImport(Library)] public static extern int mlr_sender_record(ulong sender, byte[] path, out ulong recorder);
        [DllImport(Library)] public static extern int mlr_recorder_dropped(ulong recorder, out long dropped);
        [DllImport(Library)] public static extern int mlr_peer_follow(ulong peer, ulong id);
        [DllImport(Library)] public static extern int mlr_peer_set_relevant(ulong peer, in ulong ids, int count);
        [DllImport(Library)] public static extern int mlr_peer_own(ulong peer, in ulong ids, int count);
        [DllImport(Library)] public static extern int mlr_peer_send(ulong peer, in byte message, int size);
        [DllImport(Library)] public static extern int mlr_peer_set_round_trip(ulong peer, long roundTrip);
        [DllImport(Library)] public static extern int mlr_peer_set_client_model(ulong peer, uint id);
        [DllImport(Library)] public static extern int mlr_peer_dashboard(ulong peer, ref PeerStats figures);
        [DllImport(Library)]
        public static extern int mlr_peer_rewind(ulong peer, in byte view, in ulong ids, int count, out Entity entities, ref double values, int stride, out int drawn);

        public static void Check(int status)
        {
            if (status != 0)
            {
                throw new SenderException(Marshal.PtrToStringUTF8(mlr_last_error()) ?? "");
            }
        }

        /// <summary>Reports false for one error that the caller expects, and throws for any other.</summary>
        public static bool Succeeded(int status, int unless)
        {
            Check(status == unless ? 0 : status);
            return status == 0;
        }

        /// <summary>Returns a span's start, which the runtime pins for the length of a call. The span may be empty.</summary>
        public static ref T Start<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        public static long Micros(TimeSpan time) => time.Ticks / 10;

        /// <summary>Frees a handle that may be gone already, as a peer's is once its sender is.</summary>
        public static void Free(ulong handle) => _ = mlr_free(handle);

        [StructLayout(LayoutKind.Sequential)]
        public struct Config
        {
            public int Size, Planar;
            public ulong Model;
            public double Threshold;
            public long Tick, Heartbeat, Lookahead;
            public double AngleThreshold, Rate, TeleportSpeed, InterestRadius;
            public int MaxNear, Mtu;
            public ulong Learner;
            public int Axes, NoLearning, NoChecksum, Reserved;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Class
        {
            public int Size, Reserved;
            public IntPtr Name, Fields;
            public double Weight;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Budget
        {
            public ulong Peer;
            public int Bytes, Reserved;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Packet
        {
            public ulong Peer;
            public int Offset, Size;
            public ushort Sequence, Reserved0, Reserved1, Reserved2;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Ack
        {
            public ulong Peer;
            public long Arrived;
            public int Offset, Size;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Delivery
        {
            public ulong Peer;
            public long Learned;
            public ushort Sequence, Reserved0, Reserved1, Reserved2;
        }
    }
}
