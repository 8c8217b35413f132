// Regressions and the work on them, as far as the pages read them; see dashboards/openapi.yaml.
import type { BeforeAfter, Commit, NamedAmount, Source, SourceRun, SourceStatus } from "./types";

export interface Change {
  source: string | null;
  job: string;
  test: string;
  metric: string;
  unit: string;
  before: number | string | null;
  after: number | string | null;
  change: number | null;
  good: string;
  bad: string;
  detail: string | null;
  good_run: string | null;
  bad_run: string | null;
}

export interface RegressionHead {
  id: number;
  state: "open" | "provisional" | "fixed" | "merged" | "withdrawn" | "accepted" | "ignored";
  kind: "step" | "drift";
  improvement: boolean;
  verdict: "pending" | "culprit" | "range" | "inconclusive" | "no-change";
  acknowledged: boolean;
  found: string;
  compiler: string | null;
  severity: "failure" | "major" | "minor";
  culprit: Commit | null;
  good: string | null;
  bad: string | null;
  worst: Change | null;
  sources: string[];
  bisecting: boolean;
  revert: { verified: boolean; recommended: boolean } | null;
}

export interface Brief extends RegressionHead {
  candidates: number;
  changes: number;
}

export interface Effect {
  job: string | null;
  test: string | null;
  metric: string | null;
  without: number | null;
  with: number | null;
  text: string;
}

export type EffectKind =
  | "cures"
  | "does_not_cure"
  | "undecided"
  | "breaks"
  | "slows"
  | "improves"
  | "unchecked"
  | "left_out";

export interface Revert extends Record<EffectKind, Effect[]> {
  verified: boolean;
  recommended: boolean;
  patch: string;
  tip: string;
  reason: string;
  real_time: "not-measured" | "worse" | "not-worse" | "unclear";
  branch: string | null;
  clone: string | null;
  dependents: string[];
  kept_files: string[];
  measured_without: string[];
  actions: { action: string; state: string; branch: string | null; detail: string | null }[];
}

export interface ExplainedFunction {
  name: string;
  file: string | null;
  blamed: boolean;
  instructions: BeforeAfter;
  bytes: BeforeAfter;
  disassembly: { diff: string } | null;
}

export interface Explanation {
  job: string;
  test: string;
  metric: string;
  pass: string | null;
  blamed_files: string[];
  blamed_functions: string[];
  reproducer: string | null;
  steps: { name: string; done: boolean; note: string }[];
  unit: string;
  files: NamedAmount[];
  functions: ExplainedFunction[];
  pass_times: NamedAmount[];
  reduced: string | null;
}

export interface Probe {
  revision: string;
  position: number | null;
  outcome: "read" | "unbuildable" | "untestable";
  value: number | null;
  failure: string | null;
  side: "good" | "bad" | null;
  seconds: number;
  trusted: boolean;
  taken: string;
  log: string;
}

export interface BisectionHead {
  id: number;
  regression: number | null;
  job: string;
  test: string;
  metric: string;
  good: string;
  bad: string;
  finished: boolean;
  running: boolean;
  probing: string | null;
  started: string;
}

export interface Bisection extends BisectionHead {
  culprits: string[];
  report: string | null;
  length: number;
  commits: { position: number; revision: string; subject: string | null }[];
  probes: Probe[];
}

export interface QueueItem {
  id: number;
  action: "bisect" | "explain" | "revert";
  regression: number | null;
  job: string | null;
  test: string | null;
  metric: string | null;
  good: string | null;
  bad: string | null;
  state: "waiting" | "running" | "done" | "failed" | "cancelled";
  who: string;
  requested: string;
  note: string | null;
  log: string | null;
}

export interface Queue {
  total: number;
  items: QueueItem[];
  bisections: (BisectionHead & { probes: number })[];
  worker: boolean;
}

export interface Regression extends RegressionHead {
  candidates: Commit[];
  candidates_total: number;
  range_url: string | null;
  changes: Change[];
  changes_total: number;
  confidence: number;
  note: string | null;
  merged_into: number | null;
  bugs: string[];
  triage: {
    action: string;
    subject: string | null;
    note: string | null;
    who: string;
    time: string;
  }[];
  explanations: Explanation[];
  revert: Revert | null;
  revert_report: string | null;
  revert_obstacles: { conflicts: string[]; dependents: string[] } | null;
  reproduce: string;
  request: QueueItem | null;
  bisections: Bisection[];
}

export interface RegressionList {
  total: number;
  regressions: Brief[];
}

export interface Overview {
  now: string;
  total: number;
  sources: SourceStatus[];
  regressions: Brief[];
  regressions_total: number;
  fixed: Brief[];
}

export interface Found {
  tests: { source: Source; test: string; metric: string | null }[];
  runs: SourceRun[];
  regressions: Brief[];
  sources: Source[];
}
