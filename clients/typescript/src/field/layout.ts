import { malformed } from "../errors.js";

/** The kinds of field, in the order of their codes. */
export const KINDS = ["vector", "angle", "rotation", "scalar", "discrete"] as const;

/** How a field is rounded and drawn. */
export type Kind = (typeof KINDS)[number];

/** One replicated property of an entity. */
export interface Field {
  /** `pos` and `vel` are vectors, `facing` is an angle and `rotation` a rotation. */
  readonly name: string;
  readonly kind: Kind;
  /** The precision: in the game's unit, or in degrees for an angle or a rotation. A discrete field ignores it. */
  readonly step?: number;
  /** Only the client that owns the entity is sent it. Others draw it as NaN. */
  readonly ownerOnly?: boolean;
}

/** A sort of entity, such as a player or a ball. */
export interface EntityClass {
  readonly name?: string;
  readonly fields: readonly Field[];
  /** Multiplies the priority of its entities under a budget; 1 by default. Only the sender knows it. */
  readonly weight?: number;
}

export const MAX_CLASSES = 64;
export const MAX_FIELDS = 64;

/** The fields that have a member of their own in an entity. */
const ROLES = new Map<string, Kind>([
  ["pos", "vector"],
  ["vel", "vector"],
  ["facing", "angle"],
  ["rotation", "rotation"],
]);

const TRAITS: Record<Kind, { values: number; least: number; most: number }> = {
  vector: { values: 3, least: 1e-30, most: 1e30 },
  angle: { values: 1, least: 360 / 2 ** 20, most: 180 },
  rotation: { values: 4, least: 0.0001, most: 45 },
  scalar: { values: 1, least: 1e-30, most: 1e30 },
  discrete: { values: 1, least: 1, most: 1 },
};

/** One field's part of a row. */
export interface Span {
  readonly kind: Kind;
  readonly first: number;
  readonly end: number;
  readonly turn: number;
  /** What a whole number of 1 stands for. */
  readonly unit: number;
  /** The entity's member that holds the field, or else where it starts among the values. */
  readonly member: string;
  readonly value: number;
  /** How many values it is drawn as. */
  readonly values: number;
}

/** Places a class's fields in a row of whole numbers. */
export class Layout {
  /** The fields that every client is sent, which are all that a model knows of. */
  readonly spans: Span[] = [];
  /** The first of those alone, and the rest. They are kept so that a spawn makes no garbage. */
  readonly firstSpans: readonly Span[];
  readonly laterSpans: readonly Span[];
  /** They include a position and a velocity. */
  readonly coasts: boolean;
  /** One for each of their numbers. */
  readonly turns: Int32Array;
  /** The fields for the owner only, which follow the others in the row. */
  readonly ownerSpans: Span[] = [];
  /** The length of an entity's values. */
  readonly values: number = 0;
  private readonly ownerWidth: number;

  constructor(fields: readonly Field[], planar: boolean) {
    const shared = fields.filter(({ ownerOnly }) => !ownerOnly);
    if (shared.length === 0 || fields.length > MAX_FIELDS) throw malformed("schema");
    this.ownerWidth = shared.reduce((width, { kind }) => width + widthOf(kind, planar), 0);
    this.turns = new Int32Array(this.ownerWidth);
    for (const field of fields) {
      const first = field.ownerOnly ? this.ownerWidth : (this.spans.at(-1)?.end ?? 0);
      const span = newSpan(field, planar, first, this.values);
      if (span.member === "values") this.values += span.values;
      if (field.ownerOnly) {
        this.ownerSpans.push(span);
        this.ownerWidth = span.end;
      } else {
        this.spans.push(span);
        this.turns.fill(span.turn, span.first, span.end);
      }
    }
    this.firstSpans = this.spans.slice(0, 1);
    this.laterSpans = this.spans.slice(1);
    this.coasts = ["pos", "vel"].every((role) => this.spans.some(({ member }) => member === role));
  }

  /** Returns the numbers that a client is sent, which does or does not own the entity. */
  sentWidth(owned: boolean): number {
    return owned ? this.ownerWidth : this.turns.length;
  }
}

function widthOf(kind: Kind, planar: boolean): number {
  return kind === "vector" && planar ? 2 : TRAITS[kind].values;
}

function newSpan({ name, kind, step: declared = 0 }: Field, planar: boolean, first: number, value: number): Span {
  const { values, least, most } = TRAITS[kind];
  const step = kind === "discrete" ? 1 : declared;
  if (!(step >= least && step <= most) || (ROLES.get(name) ?? kind) !== kind) throw malformed("schema");
  const turn = kind === "angle" ? Math.floor(360 / step + 0.5) : 0;
  const unit = turn === 0 ? step : (name === "facing" ? 2 * Math.PI : 360) / turn;
  const member = [...ROLES.keys()].find((role) => role === name) ?? "values";
  return { kind, first, end: first + widthOf(kind, planar), turn, unit, member, value, values };
}
