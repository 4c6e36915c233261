#nullable enable
using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using static Mlreckon.Server.Native;

namespace Mlreckon.Server
{
    /// <summary>
    /// Takes in a game's entities on every tick, and its peers write the snapshots. Any thread may make any call, and
    /// those on different peers run in parallel. An error throws a <see cref="SenderException"/>.
    /// </summary>
    public sealed class Sender : IDisposable
    {
        private readonly ulong handle;

        /// <summary>
        /// Makes a sender. Each class has a name and a list of fields, such as "pos=0.01,facing=1,health=1,ammo=owner:discrete".
        /// With no classes, they are those that the model was trained for.
        /// </summary>
        public Sender(SenderOptions options, params (string Name, string Fields)[] classes)
        {
            if (options.Weights.Keys.Except(classes.Select(c => c.Name)).FirstOrDefault() is string unknown)
            {
                throw new ArgumentException($"\"{unknown}\" has a weight, and is not among the classes given", nameof(options));
            }
            var defaults = new Config { Size = Marshal.SizeOf<Config>() };
            Check(mlr_config_defaults(options.Model?.Handle ?? 0, ref defaults));
            Config config = options.Over(defaults);
            if (classes.Length == 0)
            {
                // A sender of threshold updates could be made, and no receiver here would read it.
                Check(options.Model?.ClientFile().Length > 0
                    ? mlr_sender_new(config, out handle)
                    : throw new ArgumentException("a sender needs classes or an entropy model", nameof(classes)));
                return;
            }
            Class[] declared = Array.ConvertAll(classes, c => new Class
            {
                Size = Marshal.SizeOf<Class>(),
                Name = Marshal.StringToCoTaskMemUTF8(c.Name),
                Fields = Marshal.StringToCoTaskMemUTF8(c.Fields),
                Weight = options.Weights.TryGetValue(c.Name ?? "", out double weight) ? weight : 0,
            });
            int status = mlr_sender_new_snapshots(config, declared, declared.Length, out handle);
            foreach (Class c in declared)
            {
                Marshal.FreeCoTaskMem(c.Name);
                Marshal.FreeCoTaskMem(c.Fields);
            }
            Check(status);
        }

        /// <summary>
        /// Takes in every entity, moving or not, as it is at now on the game's steady clock. A new id spawns one. Values holds
        /// a row for each entity, all as long as the longest class's. A bad entity is reported after the rest have gone ahead.
        /// </summary>
        public void Tick(TimeSpan now, ReadOnlySpan<Entity> entities, ReadOnlySpan<double> values = default)
        {
            int stride = entities.IsEmpty ? 0 : values.Length / entities.Length;
            if (stride * entities.Length != values.Length)
            {
                throw new ArgumentException($"{entities.Length} entities cannot share {values.Length} values equally", nameof(values));
            }
            Check(mlr_sender_tick_entities(handle, Micros(now), Start(entities), entities.Length, Start(values), stride));
        }

        /// <summary>Ends an entity's life, from the next tick on.</summary>
        public void Remove(ulong id) => Check(mlr_sender_remove(handle, id, 1));

        /// <summary>Adds a peer that sees every entity, from the next tick on. Pair it with a new <see cref="Receiver"/>.</summary>
        /// <param name="reliable">The transport delivers every packet in order, so the peer needs no acks.</param>
        public Peer Join(bool reliable = false)
        {
            Check(reliable ? mlr_sender_join_reliable(handle, out ulong peer) : mlr_sender_join(handle, out peer));
            return new Peer(handle, peer);
        }

        /// <summary>
        /// Like <see cref="Peer.Send"/>, to each peer that sees an entity. That may be one which the next tick spawns, or which
        /// the last removed. It reports false if some peers had no room. The others are still sent the message.
        /// </summary>
        public bool Broadcast(ulong id, ReadOnlySpan<byte> message) =>
            Succeeded(mlr_sender_broadcast(handle, id, Start(message), message.Length), unless: Backlog);

        /// <summary>
        /// Returns the model that suits its play best: the one that it has learned, or the one that it was given. It is null if
        /// there is neither yet. Save it for the next match, and dispose it.
        /// </summary>
        public Model? GetModel()
        {
            Check(mlr_sender_model(handle, out ulong model));
            return model == 0 ? null : new Model(model);
        }

        /// <summary>Replaces the model, and drops no client. With null it has only what it learns. After an error nothing has changed.</summary>
        public void SetModel(Model? model) => Check(mlr_sender_set_model(handle, model?.Handle ?? 0));

        /// <summary>Writes every observation from the next tick on to a new file, as a trace for "mlreckon train". It refuses a path that exists.</summary>
        public Recorder Record(string path)
        {
            Check(mlr_sender_record(handle, Encoding.UTF8.GetBytes(path + '\0'), out ulong recorder));
            return new Recorder(recorder);
        }

        /// <summary>Ends the sender and its peers.</summary>
        public void Dispose() => Free(handle);
    }
}
