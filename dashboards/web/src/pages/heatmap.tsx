// Tests by nights. A cell says how a test fared against the night before, by its sign and shade.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useApi } from "../api/client";
import type { CellState, HeatMap, HeatRow } from "../api/types";
import { amount, day, percent, short } from "../format";
import { to } from "../links";
import { go, here, useQuery, wholeNumber } from "../location";
import { Filter, Pager, Select, usePaging } from "../ui/controls";
import { Card, Exports, PageHead } from "../ui/layout";
import { Link } from "../ui/link";
import { SourceSelect, type Sources, WithSources } from "../ui/sources";
import { Empty, Loaded } from "../ui/states";

/** An arrow points the way that the value went. */
function signOf(state: CellState, { metric }: HeatMap): string {
  const [worse, better] = metric?.bigger_is_better ? ["▼", "▲"] : ["▲", "▼"];
  return { worse, better, failed: "×", same: "", missing: "·" }[state];
}

function shade(change: number | null | undefined): string {
  const size = Math.abs(change ?? 0);
  return size >= 0.1 ? "strong" : size >= 0.02 ? "medium" : "";
}

function account({ runs, metric }: HeatMap, row: HeatRow, night: number): string {
  const state = row.state[night];
  const run = runs[night];
  const change = row.change[night];
  const value = [
    amount(row.value[night], metric?.unit),
    change != null && percent(change),
    state === "same" ? change && "within the noise" : state,
  ]
    .filter(Boolean)
    .join(", ");
  const outcome = state === "failed" ? "failed" : state === "missing" ? "not measured" : value;
  return `${row.test} at ${short(run?.order ?? "")}: ${outcome}${run?.subject ? ` (${run.subject})` : ""}`;
}

/** The cells are one stop for Tab, and the arrow keys move among them. */
function moveFocus(event: KeyboardEvent) {
  const [down, right] =
    { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key] ??
    [];
  const cell = (event.target as Element).closest<HTMLTableCellElement>("td, th");
  if (down === undefined || right === undefined || !cell || event.altKey || event.metaKey) return;
  event.preventDefault();
  const row = (cell.parentElement as HTMLTableRowElement).rowIndex;
  cell
    .closest("table")
    ?.rows[row + down]?.cells[cell.cellIndex + right]?.querySelector("a")
    ?.focus();
}

function Readout({ table }: { table: { current: HTMLElement | null } }) {
  const [text, setText] = useState("");
  useLayoutEffect(() => {
    const element = table.current;
    const show = ({ target }: Event) =>
      setText((target as Element).closest("td a")?.getAttribute("aria-label") ?? "");
    element?.addEventListener("focusin", show);
    element?.addEventListener("pointerover", show);
    return () => {
      element?.removeEventListener("focusin", show);
      element?.removeEventListener("pointerover", show);
    };
  }, [table]);
  return (
    <p class="body readout">
      {text || (
        <span class="muted">
          Point at a cell for its numbers, and open it to compare that night with the one before.
        </span>
      )}
    </p>
  );
}

function Grid({ map }: { map: HeatMap }) {
  const { runs, rows, source } = map;
  const metric = map.metric?.name ?? "";
  const scroller = useRef<HTMLDivElement>(null);
  // The newest nights matter most, and are on the right.
  // biome-ignore lint/correctness/useExhaustiveDependencies: other nights start there again
  useLayoutEffect(() => scroller.current?.scrollTo(1e6, 0), [runs.length, source.id]);
  return (
    <>
      <div class="scroll" ref={scroller}>
        <table class="heat" onKeyDown={moveFocus}>
          <thead>
            <tr>
              <th>Test</th>
              {runs.map((run) => (
                <th key={run.id} scope="col">
                  <Link
                    to={to.run(run.id)}
                    tabIndex={-1}
                    title={`${day(run.start)} ${run.subject ?? ""}`}
                  >
                    {short(run.order)}
                  </Link>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, i) => (
              <tr key={row.test}>
                <th scope="row">
                  <Link
                    to={to.graph({ source: source.id, test: row.test, metric })}
                    tabIndex={-1}
                    title={row.test}
                  >
                    <bdi>{row.test}</bdi>
                  </Link>
                </th>
                {runs.map((run, night) => {
                  const state = row.state[night] ?? "missing";
                  const before = runs[night - 1];
                  const target =
                    before && state !== "missing"
                      ? to.compare(before.id, run.id, metric, row.test)
                      : to.run(run.id);
                  return (
                    <td key={run.id}>
                      <Link
                        to={target}
                        class={`cell ${state} ${shade(row.change[night])}`}
                        label={account(map, row, night)}
                        tabIndex={i === 0 && night === runs.length - 1 ? 0 : -1}
                      >
                        {signOf(state, map)}
                      </Link>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Readout table={scroller} />
    </>
  );
}

const key: [CellState, string][] = [
  ["worse", "worse"],
  ["better", "better"],
  ["failed", "failed"],
  ["same", "within the noise"],
  ["missing", "not measured"],
];

function View({ sources }: { sources: Sources }) {
  const query = useQuery();
  const paging = usePaging(40);
  const request = {
    source: query.get("source") || sources[0].id,
    metric: query.get("metric"),
    last: wholeNumber(query, "last") ?? 30,
    q: query.get("q"),
    ...paging,
  };
  const reply = useApi<HeatMap>("heatmap", request);
  const lengths = [...new Set([14, 30, 60, 120, request.last])].sort((a, b) => a - b);
  return (
    <>
      <div class="controls">
        <SourceSelect
          sources={sources}
          value={request.source}
          onChange={(source) => go(here({ source, metric: null, offset: null }))}
        />
        <Select
          label="Metric"
          value={reply.data?.metric?.name ?? ""}
          choices={reply.data?.metrics.map(({ name }) => [name, name]) ?? []}
          onChange={(metric) => go(here({ source: request.source, metric, offset: null }))}
        />
        <Select
          label="Nights"
          value={String(request.last)}
          choices={lengths.map((n) => [String(n), String(n)])}
          onChange={(last) => go(here({ last }))}
        />
        <Filter label="Filter tests" />
        <Exports route="heatmap" query={request} />
      </div>
      <Loaded reply={reply}>
        {(map) => (
          <Card>
            <p class="body key">
              {key.map(([state, text]) => (
                <span key={state}>
                  <span class={`cell medium ${state}`}>{signOf(state, map)}</span> {text}
                </span>
              ))}
              <span>Shades deepen at 2% and 10%.</span>
            </p>
            {map.rows.length > 0 ? (
              <Grid map={map} />
            ) : (
              <Empty icon="search" title="No test matches">
                Change the filter, or choose another metric.
              </Empty>
            )}
            <Pager total={map.total} {...paging} />
          </Card>
        )}
      </Loaded>
    </>
  );
}

export function HeatMapPage() {
  return (
    <>
      <PageHead
        title="Heat map"
        lead="Each test against the night before. Failures and the largest changes come first."
      />
      <WithSources>{(sources) => <View sources={sources} />}</WithSources>
    </>
  );
}
