// The URLs of our pages.
import { url } from "./location";

export interface SeriesKey {
  source: string;
  /** "" for the geomean of all tests. */
  test: string;
  metric: string;
}

export const seriesQuery = (series: SeriesKey[]) => ({
  source: series.map((one) => one.source),
  test: series.map((one) => one.test),
  metric: series.map((one) => one.metric),
});

export const to = {
  overview: "./",
  regression: (id: number) => url("regression", { id }),
  bisection: (id: number) => url("bisection", { id }),
  run: (id: string) => url("run", { id }),
  source: (id: string) => url("source", { id }),
  heatmap: (source: string, metric?: string) => url("heatmap", { source, metric }),
  graph: (...series: SeriesKey[]) => url("graph", seriesQuery(series)),
  compare: (before: string | null | undefined, after: string, metric?: string, test?: string) =>
    url("compare", { before, after, metric, q: test, test, all: test ? 1 : null }),
};

/** Only web addresses become links: a bug's name could as well be "javascript:…". */
export const isWebAddress = (text: string | null | undefined): text is string =>
  /^https?:\/\/\S+$/i.test(text ?? "");
