import type { Model } from "../entropy/model.js";
import type { HeldModels } from "../packet/ack.js";

/** The sender uses only the last model that it knows to have arrived. The others decode packets that were on their way. */
const DOWNLOADS_KEPT = 3;
/** How many acks name a model that is added while the connection runs. */
const ANNOUNCEMENTS = 16;

/** The models that packets may name. */
export class Models implements HeldModels {
  /** All that the game gave, which are never dropped. */
  shipped: Model[] = [];
  /** The newest first. */
  downloaded: Model[] = [];
  private announcements = 0;

  addShipped(model: Model, announce: boolean): void {
    this.shipped = [...this.shipped.filter(({ hash }) => hash !== model.hash), model];
    if (announce) this.announcements = ANNOUNCEMENTS;
  }

  addDownloaded(model: Model): void {
    this.downloaded = [model, ...this.downloaded].slice(0, DOWNLOADS_KEPT);
  }

  find(hash: number): Model | undefined {
    return findIn(this.downloaded, hash) ?? findIn(this.shipped, hash);
  }

  /** Says whether the next ack is one of those that announce a new model. */
  takeAnnouncement(): boolean {
    if (this.announcements === 0) return false;
    this.announcements--;
    return true;
  }
}

function findIn(models: readonly Model[], hash: number): Model | undefined {
  for (let i = 0; i < models.length; i++) if (models[i].hash === hash) return models[i];
  return undefined;
}
