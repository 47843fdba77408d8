import type { Level } from '../../finding';
import type { JsonObject } from '../../json';
import type { CardVersion } from '../model';
import type { Path } from '../pointer';
import type { ListedInterface } from '../read-interfaces';

/** What a report or a SARIF file says about a rule. */
export interface RuleInfo {
  id: string;
  /** The level of its findings. The summary names the milder cases. */
  level: Level;
  /** A bare § is specification 1.0.1. */
  spec: string;
  /** The section to cite for a card older than 1.0, where it differs. */
  olderSpec?: string;
  versions: readonly CardVersion[];
  /** When a card passes. */
  summary: string;
}

export interface Rule extends RuleInfo {
  check(subject: Subject): Fault[];
}

/** A mechanical change to the value at a fault's path that keeps the card's meaning. */
export type Repair =
  | { kind: 'set'; value: unknown }
  | { kind: 'rename'; key: string }
  | { kind: 'remove' }
  /** The path names a missing key, which goes after its sibling `after`. */
  | { kind: 'add'; value: unknown; after: string };

/** A finding before it has its rule and its place in the text. */
export interface Fault {
  path: Path;
  message: string;
  fix: string;
  level?: Level;
  repair?: Repair;
}

export interface ShapeFault extends Fault {
  kind: 'missing' | 'type' | 'empty-list' | 'foreign' | 'empty-address';
}

/** How a card's fields are judged. */
export interface Standard {
  version: CardVersion;
  /** An older card that also lists `supportedInterfaces`, as the SDKs serve it, may have 1.0 fields. */
  hybrid?: boolean;
  /** A card that names no version may be a correct 0.1 card, which required less. */
  maybe01?: boolean;
}

/** A card, with whatever several rules need worked out once. */
export interface Subject extends Standard {
  json: JsonObject;
  text: string;
  source?: URL;
  /** `address` is absent when the URL is not usable. */
  interfaces: { entry: ListedInterface; address?: URL }[];
  /** The card and each of its skills: both have modes and requirements. */
  owners: { owner: JsonObject; path: Path }[];
  shapeFaults: ShapeFault[];
}
