#nullable enable
using System;
using static Mlreckon.Server.Native;

namespace Mlreckon.Server
{
    /// <summary>A model that "mlreckon train" wrote. It may be disposed while a sender uses it.</summary>
    public sealed class Model : IDisposable
    {
        /// <summary>Reads the bytes of a model file, such as entropy.mlreckon.</summary>
        public Model(ReadOnlySpan<byte> file)
        {
            Check(mlr_model_read(Start(file), file.Length, out ulong handle));
            Handle = handle;
        }

        internal ulong Handle { get; }

        /// <summary>Returns the bytes for <see cref="Receiver.AddModel"/>. There are none unless the model is entropy.</summary>
        public byte[] ClientFile()
        {
            int status = mlr_model_client_file(Handle, ref Start<byte>(default), 0, out int size);
            var file = new byte[size];
            Check(status == ShortBuffer ? mlr_model_client_file(Handle, ref file[0], size, out _) : status);
            return file;
        }

        /// <inheritdoc/>
        public void Dispose() => Free(Handle);
    }
}
