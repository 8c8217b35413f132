// Runs and series, as far as the pages read them. dashboards/openapi.yaml says what each key means.

export interface Commit {
  revision: string;
  subject: string | null;
  author: string | null;
  date: string | null;
  url: string | null;
}

export type Kind = "run" | "compile" | "size" | "other" | "status";

export interface Metric {
  name: string;
  unit: string;
  bigger_is_better: boolean;
  kind: Kind;
}

export interface Source {
  id: string;
  name: string;
  origin: "imported" | "nightly";
  group: string;
  target: string | null;
  machine: string | null;
}

export interface RunRef {
  id: string;
  order: string;
  start: string;
  subject: string | null;
}

export interface SourceRun extends RunRef {
  source: Source;
}

export interface SourceDetail {
  source: Source & { keys: Record<string, unknown> };
  metrics: (Metric & { type: "Real" | "Status" | "Hash" })[];
  recent_metrics: string[];
  runs: RunRef[];
}

export interface RunList {
  total: number;
  runs: RunRef[];
}

export interface Trend {
  kind: Kind;
  metric: string;
  bigger_is_better: boolean;
  values: (number | null)[];
}

export interface SourceStatus extends Source {
  last: (RunRef & { tests: number; failures: number }) | null;
  last_night: string | null;
  due: string | null;
  overdue: boolean;
  build_failed: boolean;
  running: boolean;
  error: string | null;
  open: number;
  provisional: number;
  retired: boolean;
  trends: Trend[];
}

export interface ChangePoint {
  x: number;
  order: string;
  change: number | null;
  regression: number | null;
}

/** The lists from `x` to `failed` have an entry for each point. */
export interface Line {
  source: Source;
  test: string;
  metric: Metric;
  method: string | null;
  total: number;
  noise: number | null;
  x: number[];
  run: string[];
  order: string[];
  time: string[];
  subject: (string | null)[];
  value: (number | null)[];
  low: (number | null)[];
  high: (number | null)[];
  failed: boolean[];
  changes: ChangePoint[];
}

export interface Graph {
  length: number;
  series: Line[];
}

export interface BeforeAfter {
  before: number | null;
  after: number | null;
}

export interface NamedAmount extends BeforeAfter {
  name: string;
  blamed?: boolean;
}

export interface MetricSummary extends Metric {
  geomean: number | null;
  low: number | null;
  high: number | null;
  worse: number;
  better: number;
}

export interface ComparedTest extends BeforeAfter {
  test: string;
  change: number | null;
  low: number | null;
  high: number | null;
  significant: boolean;
  worse: boolean;
}

export interface StatusChange {
  test: string;
  before: string | null;
  after: string | null;
  detail: string | null;
}

export interface Comparison {
  before: SourceRun;
  after: SourceRun;
  metric: Metric | null;
  metrics: MetricSummary[];
  failures: StatusChange[];
  failures_total: number;
  commits: Commit[];
  commits_total: number;
  range_url: string | null;
  total: number;
  insignificant: number;
  rows: ComparedTest[];
}

export interface TestComparison {
  files: { name: string; metrics: Record<string, BeforeAfter> }[];
  functions: NamedAmount[];
  total: number;
}

export type CellState = "same" | "worse" | "better" | "failed" | "missing";

export interface HeatRow {
  test: string;
  value: (number | null)[];
  change: (number | null)[];
  state: CellState[];
}

export interface HeatMap {
  source: Source;
  metric: Metric | null;
  metrics: Metric[];
  runs: RunRef[];
  total: number;
  rows: HeatRow[];
}

export interface Run extends SourceRun {
  commit: Commit;
  previous: string | null;
  next: string | null;
  facts: Record<string, string>;
  metrics: Metric[];
  tests: number;
  failures: number;
  logs: { name: string; text: string }[];
  total: number;
  results: {
    test: string;
    status: string;
    detail: string | null;
    values: Record<string, number | null>;
  }[];
}
