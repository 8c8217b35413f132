import { useMemo, useState } from "preact/hooks";
import { useApi } from "../api/client";
import type { Graph, Line } from "../api/types";
import { Key, Swatch } from "../chart/legend";
import { usePicking } from "../chart/picking";
import { Plot } from "../chart/plot";
import { extentOf, isGeomean, type Range, type Trace, tracesOf, zoomed } from "../chart/traces";
import { absent, amount, changeOf, grouped, percent } from "../format";
import { type SeriesKey, seriesQuery, to } from "../links";
import { go, here, useQuery, wholeNumber } from "../location";
import { Select, Switch } from "../ui/controls";
import { Icon } from "../ui/icon";
import { Card, Exports, PageHead, Table } from "../ui/layout";
import { Link } from "../ui/link";
import { SourceSelect, type Sources, TestPicker, useMetrics, WithSources } from "../ui/sources";
import { Empty, Loaded } from "../ui/states";

const mostSeries = 32;

/** The i-th source, test and metric name the i-th series; one that is given once is for all. */
function seriesIn(query: URLSearchParams): SeriesKey[] {
  const [sources, tests, metrics] = [
    query.getAll("source"),
    query.getAll("test"),
    query.getAll("metric"),
  ];
  const nth = (list: string[], i: number) => list[list.length === 1 ? 0 : i] ?? "";
  const length = sources.length && Math.max(sources.length, tests.length, metrics.length);
  return Array.from({ length }, (_, i) => ({
    source: nth(sources, i),
    test: nth(tests, i),
    metric: nth(metrics, i),
  }));
}

/** Places on the axis depend on the sources, so a zoom ends when those change. */
function show(series: SeriesKey[], before: SeriesKey[]) {
  const sources = (list: SeriesKey[]) => [...new Set(list.map(({ source }) => source))].join();
  go(
    here({
      ...seriesQuery(series),
      ...(sources(series) !== sources(before) && { from: null, to: null }),
    }),
  );
}

const names = (key: SeriesKey, line: Line) =>
  key.source === line.source.id &&
  (isGeomean(key.test) ? isGeomean(line.test) : key.test === line.test) &&
  (key.metric === "" || key.metric === line.metric.name);

function Adder({ sources, series }: { sources: Sources; series: SeriesKey[] }) {
  const [chosenSource, setSource] = useState<string>();
  const [chosenMetric, setMetric] = useState<string>();
  const source = chosenSource ?? series.at(-1)?.source ?? sources[0].id;
  const metrics = useMetrics(source);
  const metric =
    [chosenMetric, series.at(-1)?.metric].find((name) => name && metrics.includes(name)) ??
    metrics[0] ??
    "";
  function add(test: string) {
    const known = series.some(
      (one) => one.source === source && one.test === test && one.metric === metric,
    );
    if (!known) show([...series, { source, test, metric }], series);
  }
  return (
    <div class="controls">
      <SourceSelect sources={sources} value={source} onChange={setSource} />
      <Select
        label="Metric"
        value={metric}
        choices={metrics.map((name) => [name, name])}
        onChange={setMetric}
      />
      {series.length < mostSeries ? (
        <TestPicker label="Add a series" source={source} geomean onPick={add} />
      ) : (
        <p class="muted">A graph holds {mostSeries} series. Remove one to add another.</p>
      )}
    </div>
  );
}

function SeriesTable({ traces, series }: { traces: Trace[]; series: SeriesKey[] }) {
  const remove = (name: string, keep: (key: SeriesKey) => boolean) => (
    <td class="snug">
      <button
        type="button"
        class="quiet"
        aria-label={`Remove ${name}`}
        onClick={() => show(series.filter(keep), series)}
      >
        <Icon name="cross" />
      </button>
    </td>
  );
  return (
    <Table class="series">
      <thead>
        <tr>
          <th>Series</th>
          <th class="wide">Job or machine</th>
          <th class="number">Last</th>
          <th class="number wide">Since the first</th>
          <th class="number wide">Noise</th>
          <th class="number wide">Runs</th>
          <th />
        </tr>
      </thead>
      <tbody>
        {traces.map(({ line, number, label }) => {
          const values = line.value.filter((value, i) => value !== null && !line.failed[i]);
          return (
            <tr key={number}>
              <td class="name">
                <Swatch number={number} /> {label}
              </td>
              <td class="wide name">
                <Link to={to.source(line.source.id)}>{line.source.name}</Link>
              </td>
              <td class="number">
                {line.failed.at(-1) ? "failed" : amount(values.at(-1), line.metric.unit)}
              </td>
              <td class="number wide">{percent(changeOf(values[0], values.at(-1)))}</td>
              <td class="number wide">
                {line.noise === null
                  ? absent
                  : line.noise === 0
                    ? "none"
                    : percent(line.noise).replace("+", "±")}
              </td>
              <td class="number wide">{grouped(line.total)}</td>
              {remove(label, (key) => !names(key, line))}
            </tr>
          );
        })}
        {series
          .filter((key) => !traces.some(({ line }) => names(key, line)))
          .map((key, i) => (
            <tr key={`missing ${i}`}>
              <td class="name muted">
                {key.test || "Geomean"} · {key.metric}
              </td>
              <td class="wide" />
              <td class="number muted">no values</td>
              <td class="wide" colSpan={3} />
              {remove(key.test || "Geomean", (other) => other !== key)}
            </tr>
          ))}
      </tbody>
    </Table>
  );
}

/** One plot if the values are relative, and otherwise one for each metric. */
function plotsOf(traces: Trace[], relative: boolean): [string, Trace[]][] {
  const titleOf = ({ line }: Trace) =>
    relative ? "Change since the first run in view" : line.metric.name;
  const drawn = traces.filter(({ line }) => line.x.length > 0);
  return [...new Set(drawn.map(titleOf))].map((title) => [
    title,
    drawn.filter((trace) => titleOf(trace) === title),
  ]);
}

function Plots({ graph, series }: { graph: Graph; series: SeriesKey[] }) {
  const query = useQuery();
  const relative = query.get("values") === "relative";
  const log = query.get("scale") === "log";
  const traces = useMemo(() => tracesOf(graph.series, relative, log), [graph, relative, log]);
  const plots = useMemo(() => plotsOf(traces, relative), [traces, relative]);
  const { picked, onPick, prompt } = usePicking(traces);
  const range = extentOf(graph.series);
  const isZoomed = query.has("from") || query.has("to") || query.has("last");
  const onRange = (wanted: Range | null) => {
    const whole = !wanted || (wanted[0] <= 0 && wanted[1] >= graph.length - 1);
    if (isZoomed || !whole)
      go(here({ from: whole ? null : wanted[0], to: whole ? null : wanted[1], last: null }));
  };
  const onZoom = (factor: number, centre?: number) =>
    onRange(zoomed(range, factor, graph.length, centre));
  const thinned = graph.series.some((line) => line.total > line.x.length);
  return (
    <section class="card" aria-label="Graph">
      <header>
        <div class="row">
          <Switch
            label="Values"
            name="values"
            choices={[
              ["", "Absolute"],
              ["relative", "Relative"],
            ]}
          />
          <Switch
            label="Scale"
            name="scale"
            choices={[
              ["", "Linear"],
              ["log", "Log"],
            ]}
          />
        </div>
        <div class="row">
          <button
            type="button"
            aria-label="Zoom in"
            onClick={() => onZoom(0.5, range[1] === graph.length - 1 ? range[1] : undefined)}
          >
            <Icon name="plus" />
          </button>
          <button type="button" aria-label="Zoom out" onClick={() => onZoom(2)}>
            <Icon name="minus" />
          </button>
          <button type="button" disabled={!isZoomed} onClick={() => onRange(null)}>
            All history
          </button>
        </div>
      </header>
      {plots.length === 0 ? (
        <Empty icon="chart" title="These series have no values here">
          {isZoomed ? "Show all history, or add" : "Add"} another test or metric above.
        </Empty>
      ) : (
        <div class="body stack">
          {plots.map(([title, members]) => (
            <div key={title}>
              <h3>
                {title}
                {!relative && members[0]?.line.metric.bigger_is_better && (
                  <span class="unit">higher is better</span>
                )}
              </h3>
              <Plot
                label={title}
                traces={members}
                height={plots.length > 1 ? 240 : 380}
                {...{ range, relative, log, picked, onPick, onRange, onZoom }}
              />
            </div>
          ))}
          {prompt || (
            <Key traces={traces}>
              <span>Drag to zoom. Click two points to compare them.</span>
              {thinned && <span>Thinned, with every step and spike kept.</span>}
            </Key>
          )}
        </div>
      )}
      <SeriesTable traces={traces} series={series} />
    </section>
  );
}

function Suggestions({ sources }: { sources: Sources }) {
  const geomeans = sources.slice(0, 8).map(({ id }) => ({ source: id, test: "", metric: "" }));
  return (
    <Card>
      <Empty icon="chart" title="No series yet">
        <p>Add a test above, or start with the geomeans of run time.</p>
        <Link
          class="button"
          to={here({ ...seriesQuery(geomeans), values: geomeans.length > 1 ? "relative" : null })}
        >
          Show the geomeans
        </Link>
      </Empty>
    </Card>
  );
}

export function GraphPage() {
  const query = useQuery();
  const series = seriesIn(query);
  const request = {
    ...seriesQuery(series),
    from: wholeNumber(query, "from"),
    to: wholeNumber(query, "to"),
    last: wholeNumber(query, "last"),
  };
  const reply = useApi<Graph>(series.length > 0 ? "graph" : null, request);
  return (
    <>
      <PageHead title="Graphs">
        {series.length > 0 && <Exports route="graph" query={request} />}
      </PageHead>
      <WithSources>
        {(sources) => (
          <>
            <Adder sources={sources} series={series} />
            {series.length === 0 && <Suggestions sources={sources} />}
          </>
        )}
      </WithSources>
      <Loaded reply={reply}>{(graph) => <Plots graph={graph} series={series} />}</Loaded>
    </>
  );
}
