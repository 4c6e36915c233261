#nullable enable
using System;
using System.Collections.Generic;

namespace Mlreckon
{
    /// <summary>The models that packets may name.</summary>
    internal sealed class Models
    {
        private const int MaxNamed = 8, Announcements = 16;

        /// <summary>The newest packet is a hello. A sender stops those only once it has had an ack of one.</summary>
        public bool Greeted;

        private readonly List<EntropyModel> shipped = new List<EntropyModel>(); // all that the game gave, which are never dropped
        // The sender uses only the last model that it knows to have arrived. The earlier ones decode the packets that were on their way.
        private readonly EntropyModel?[] downloaded = new EntropyModel?[3];
        private int announcements; // acks that are still to name the models

        public void AddShipped(EntropyModel model, bool connected)
        {
            shipped.RemoveAll(other => other.Hash == model.Hash);
            shipped.Add(model);
            if (connected)
            {
                announcements = Announcements;
            }
        }

        public void AddDownloaded(EntropyModel model)
        {
            Array.Copy(downloaded, 0, downloaded, 1, downloaded.Length - 1);
            downloaded[0] = model;
        }

        public EntropyModel? Find(uint hash) => Find(downloaded, hash) ?? Find(shipped, hash);

        /// <summary>Writes an ack's part that names the models, if the sender may not know of them.</summary>
        public void Announce(BitWriter w)
        {
            bool names = Greeted || announcements > 0;
            announcements = Math.Max(announcements - 1, 0);
            w.Flag(names);
            if (!names)
            {
                return;
            }
            int count = Math.Min(shipped.Count, MaxNamed);
            w.Flag(downloaded[0] != null);
            w.Number(count, 0);
            for (int i = shipped.Count - count; i < shipped.Count; i++)
            {
                w.Write(shipped[i].Hash, 32);
            }
        }

        private static EntropyModel? Find(IReadOnlyList<EntropyModel?> models, uint hash)
        {
            for (int i = 0; i < models.Count; i++)
            {
                if (models[i]?.Hash == hash)
                {
                    return models[i];
                }
            }
            return null;
        }
    }
}
