// From the server's lines to what is drawn. Nothing here touches the page.
import type { Line } from "../api/types";

export interface Trace {
  line: Line;
  /** Its place in the legend, which chooses its colour and dashes. */
  number: number;
  label: string;
  /** For each point of the line: its height, or null if it has none. */
  y: (number | null)[];
  band: { x: number; low: number; high: number }[];
}

export interface Point {
  trace: Trace;
  index: number;
}

export type Range = [from: number, to: number];

const dashes = [[], [7, 4], [2, 3], [9, 3, 2, 3], [12, 4], [4, 4], [2, 3, 2, 7]];
const colours = 8;

/** Colours and dashes repeat at different lengths, so 56 series all differ. */
export const dashOf = (number: number) => dashes[number % dashes.length] ?? [];
export const colourOf = (number: number) => `--series-${number % colours}`;

export const isGeomean = (test: string) => test === "" || test === "(geomean)";

/** Names each line by its test, and by whatever else tells it from the others. */
function labelOf(line: Line, lines: Line[]): string {
  const differs = (key: (one: Line) => unknown, among = lines) =>
    among.some((other) => key(other) !== key(line));
  const namesakes = lines.filter(
    (other) =>
      other.source.id === line.source.id &&
      other.test === line.test &&
      other.metric.name === line.metric.name,
  );
  return [
    isGeomean(line.test) ? "Geomean" : line.test,
    differs((one) => one.metric.name) && line.metric.name,
    differs((one) => one.source.id) && line.source.name,
    differs((one) => one.method, namesakes) && line.method,
  ]
    .filter(Boolean)
    .join(" · ");
}

function median(values: number[]): number | undefined {
  const sorted = [...values].sort((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}

/**
 * Relative heights are multiples of the first value in view. A log scale has no place for 0, and
 * what a failing test costs would pass for a gain.
 */
export function tracesOf(lines: Line[], relative: boolean, log: boolean): Trace[] {
  return lines.map((line, number) => {
    const base = relative
      ? Math.abs(line.value.find((value, i) => value && !line.failed[i]) ?? 1)
      : 1;
    const y = line.value.map((value, i) =>
      value === null || line.failed[i] || (log && value <= 0) ? null : value / base,
    );
    return { line, number, label: labelOf(line, lines), y, band: noiseBand(line, y) };
  });
}

/** Where noise alone would put each point: around the median of its neighbours on the same level. */
function noiseBand(line: Line, y: Trace["y"]): Trace["band"] {
  const { noise } = line;
  if (!noise) return [];
  const reach = 7;
  const levels = line.x.map((x) => line.changes.filter((change) => change.x <= x).length);
  return line.x.flatMap((x, i) => {
    const start = Math.max(0, i - reach);
    const near = y
      .slice(start, i + reach + 1)
      .filter((value, j): value is number => value !== null && levels[start + j] === levels[i]);
    const middle = median(near);
    return middle === undefined
      ? []
      : [{ x, low: middle * Math.max(0.01, 1 - noise), high: middle * (1 + noise) }];
  });
}

/** The index of the point that is nearest to x. */
export function nearestIndex(xs: number[], x: number): number {
  let best = 0;
  for (const [i, place] of xs.entries())
    if (Math.abs(place - x) < Math.abs((xs[best] ?? 0) - x)) best = i;
  return best;
}

export function extentOf(lines: Line[]): Range {
  const ends = lines.flatMap(({ x }) => [...x.slice(0, 1), ...x.slice(-1)]);
  return ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : [0, 0];
}

/** The range made `factor` times as wide around `centre`, within 0 and `length`. */
export function zoomed(
  [from, to]: Range,
  factor: number,
  length: number,
  centre = (from + to) / 2,
): Range {
  const span = Math.min(length - 1, Math.max(2, Math.round(Math.max(1, to - from) * factor)));
  const start = Math.max(0, Math.min(length - 1 - span, Math.round(centre - span / 2)));
  return [start, start + span];
}
