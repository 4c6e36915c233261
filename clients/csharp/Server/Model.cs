#nullable enable
using System;
using static Mlreckon.Server.Native;

namespace Mlreckon.Server
{
    /// <summary>A model that "mlreckon train" wrote, or that a sender learned. It may be disposed while a sender uses it.</summary>
    public sealed class Model : IDisposable
    {
        /// <summary>Reads the bytes of a model file, such as entropy.mlreckon.</summary>
        public Model(ReadOnlySpan<byte> file)
        {
            Check(mlr_model_read(Start(file), file.Length, out ulong handle));
            Handle = handle;
        }

        internal Model(ulong handle) => Handle = handle;

        private delegate int Writer(ulong model, ref byte buffer, int capacity, out int size);

        internal ulong Handle { get; }

        /// <summary>Returns the bytes of its file, to save.</summary>
        public byte[] ToArray() => Bytes(mlr_model_write);

        /// <summary>Returns the bytes for <see cref="Receiver.AddModel"/>. There are none unless the model is entropy.</summary>
        public byte[] ClientFile() => Bytes(mlr_model_client_file);

        /// <inheritdoc/>
        public void Dispose() => Free(Handle);

        private byte[] Bytes(Writer write)
        {
            if (Succeeded(write(Handle, ref Start<byte>(default), 0, out int size), unless: ShortBuffer))
            {
                return Array.Empty<byte>();
            }
            var file = new byte[size];
            Check(write(Handle, ref file[0], size, out _));
            return file;
        }
    }
}
