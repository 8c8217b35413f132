// Numbers, times and revisions as people read them.

export const absent = "–";

/** Not toLocaleString, which is too slow for the cells of a large table. */
export const grouped = (value: number) =>
  String(value).replace(
    /^(-?)(\d{4,})/,
    (_, sign, whole) => sign + whole.replace(/\B(?=(\d{3})+$)/g, ","),
  );
const digits = (value: number, count: number) => grouped(Number(value.toPrecision(count)));

/** Making a formatter takes far longer than using one. */
function dates(options: Intl.DateTimeFormatOptions) {
  let formatter: Intl.DateTimeFormat | undefined;
  return (time: string) => {
    formatter ??= new Intl.DateTimeFormat(undefined, options);
    return Number.isNaN(Date.parse(time)) ? absent : formatter.format(Date.parse(time));
  };
}

const scales: Record<string, [number, string][]> = {
  s: [
    [1, " s"],
    [1e-3, " ms"],
    [1e-6, " µs"],
    [1e-9, " ns"],
  ],
  B: [
    [1e9, " GB"],
    [1e6, " MB"],
    [1e3, " kB"],
    [1, " B"],
  ],
  count: [
    [1e12, " T"],
    [1e9, " G"],
    [1e6, " M"],
    [1e3, " k"],
    [1, ""],
  ],
};

/** "124.3 M", "12.5 ms", "3.2 kB". Statuses, which are text, stay as they are. */
export function amount(
  value: number | string | null | undefined,
  unit = "",
  precision = 4,
): string {
  if (value == null) return absent;
  if (typeof value === "string") return value;
  const size = Math.abs(value);
  const known = unit === "s" || unit === "B";
  const scale = scales[known ? unit : "count"] ?? [];
  const fallback = size === 0 && unit === "s" ? scale[0] : scale.at(-1);
  const [factor, suffix] = scale.find(([least]) => size >= least) ?? fallback ?? [1, ""];
  const name = known || unit === "" || unit === "instructions" ? "" : ` ${unit}`;
  return `${digits(value / factor, precision)}${suffix}${name}`;
}

/** The unit of one of the nightly's metrics, for replies that give only its name. */
export function unitOf(metric: string): string {
  if (metric.endsWith(".time")) return "s";
  return metric.endsWith(".memory") || metric.startsWith("size.") ? "B" : "";
}

/** A fraction as "+5.2%". */
export function percent(change: number | null | undefined): string {
  if (change == null || !Number.isFinite(change)) return absent;
  const size = Math.abs(change * 100);
  const text = size.toFixed(size >= 99.95 ? 0 : size >= 0.995 ? 1 : 2);
  if (Number(text) === 0) return "0%";
  return `${change > 0 ? "+" : "−"}${text}%`;
}

export const changeOf = (before: number | null | undefined, after: number | null | undefined) =>
  before && after != null ? after / before - 1 : null;

export const count = (n: number, one: string, many = `${one}s`) =>
  `${grouped(n)} ${n === 1 ? one : many}`;

export const isHash = (revision: string) => /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(revision);

/** Hashes are cut, and the names of releases and numbered orders are not. */
export const short = (revision: string) => (isHash(revision) ? revision.slice(0, 10) : revision);

export const moment = dates({ dateStyle: "medium", timeStyle: "short" });

export const day = dates({ month: "short", day: "numeric" });
export const month = dates({ month: "short", year: "numeric" });
const date = dates({ dateStyle: "medium" });

export function ago(time: string, now = Date.now()): string {
  const minutes = (now - Date.parse(time)) / 60_000;
  if (minutes < -5) return moment(time);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${Math.floor(minutes)} min ago`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ago`;
  if (minutes < 60 * 24 * 60) return `${Math.floor(minutes / 60 / 24)} days ago`;
  return date(time);
}

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** One word for a POSIX shell. */
export const shellWord = (text: string) =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

const kinds = ["run", "compile", "size", "other"];

/** Metrics in the order in which people care about them, without statuses. */
export const byKind = <T extends { kind: string }>(metrics: T[]) =>
  kinds.flatMap((kind) => metrics.filter((metric) => metric.kind === kind));
