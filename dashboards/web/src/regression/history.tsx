// The graph of a regression's worst changes.
import { useMemo } from "preact/hooks";
import { inReport, useApi } from "../api/client";
import type { Regression } from "../api/regression_types";
import type { Graph } from "../api/types";
import { Key, Swatch } from "../chart/legend";
import { usePicking } from "../chart/picking";
import { Plot } from "../chart/plot";
import { extentOf, tracesOf } from "../chart/traces";
import { seriesQuery } from "../links";
import { url } from "../location";
import { Card } from "../ui/layout";
import { Link } from "../ui/link";
import { Loaded } from "../ui/states";

function History({ graph }: { graph: Graph }) {
  const relative = graph.series.length > 1;
  const traces = useMemo(() => tracesOf(graph.series, relative, false), [graph, relative]);
  const { picked, onPick, prompt } = usePicking(traces);
  if (graph.series.every(({ x }) => x.length === 0))
    return <p class="body muted">There is nothing to draw. See the affected tests below.</p>;
  return (
    <div class="body">
      <Plot
        label="History of the worst changes"
        range={extentOf(graph.series)}
        log={false}
        height={290}
        onPick={inReport() ? undefined : onPick}
        {...{ traces, relative, picked }}
      />
      {prompt || (
        <Key traces={traces}>
          {traces.map(({ number, label, line }) => (
            <span key={number}>
              <Swatch number={number} /> {label}
              {!relative && ` · ${line.metric.name}`}
            </span>
          ))}
        </Key>
      )}
    </div>
  );
}

export function HistoryCard({
  regression: { id, bisecting, verdict },
}: {
  regression: Regression;
}) {
  const reply = useApi<Graph>(
    `regressions/${id}/graph`,
    {},
    () => (bisecting ? 5 : undefined),
    `${bisecting} ${verdict}`,
  );
  const series =
    reply.data?.series.map(({ source, test, metric }) => ({
      source: source.id,
      test,
      metric: metric.name,
    })) ?? [];
  const whole = url("graph", {
    ...seriesQuery(series),
    values: series.length > 1 ? "relative" : null,
  });
  return (
    <Card
      title="History"
      aside={series.length > 0 && !inReport() && <Link to={whole}>Open in Graphs</Link>}
    >
      <Loaded reply={reply}>{(graph) => <History graph={graph} />}</Loaded>
    </Card>
  );
}
