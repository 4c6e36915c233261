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
}

/** A sort of entity, such as a player or a ball. */
export interface EntityClass {
  readonly name?: string;
  readonly fields: readonly Field[];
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
}

/** Places a class's fields in a row of whole numbers. */
export class Layout {
  readonly spans: Span[] = [];
  /** One for each number. */
  readonly turns: Int32Array;
  /** The length of an entity's values. */
  readonly values: number = 0;

  constructor(fields: readonly Field[], planar: boolean) {
    if (fields.length === 0 || fields.length > MAX_FIELDS) throw malformed("schema");
    const turns: number[] = [];
    for (const { name, kind, step: declared = 0 } of fields) {
      const { values, least, most } = TRAITS[kind];
      const step = kind === "discrete" ? 1 : declared;
      if (!(step >= least && step <= most) || (ROLES.get(name) ?? kind) !== kind) throw malformed("schema");

      const turn = kind === "angle" ? Math.floor(360 / step + 0.5) : 0;
      const unit = turn === 0 ? step : (name === "facing" ? 2 * Math.PI : 360) / turn;
      const member = [...ROLES.keys()].find((role) => role === name) ?? "values";
      const first = turns.length;
      const end = first + (kind === "vector" && planar ? 2 : values);
      this.spans.push({ kind, first, end, turn, unit, member, value: this.values });
      if (member === "values") this.values += values;
      while (turns.length < end) turns.push(turn);
    }
    this.turns = Int32Array.from(turns);
  }
}
