// The table of a comparison, and the files and functions under one of its rows.
import { Fragment } from "preact";
import { useApi } from "../api/client";
import type { ComparedTest, Comparison, Metric, TestComparison } from "../api/types";
import { amount, count, percent, unitOf } from "../format";
import { to } from "../links";
import { amend, useQuery } from "../location";
import { RequestSeries } from "../regression/request_series";
import { Amounts } from "../ui/amounts";
import { Pager, SortHeader, usePaging } from "../ui/controls";
import { Icon } from "../ui/icon";
import { Exports, Table } from "../ui/layout";
import { Link } from "../ui/link";
import { Loaded } from "../ui/states";
import { Delta } from "../ui/text";

export function intervalText(low: number | null, high: number | null): string {
  if (low === null || high === null) return "noise unknown";
  if (high - low < 1e-4) return low === high ? "exact" : "within ±0.01%";
  const same = percent(low) === percent(high);
  return same
    ? `within ${percent(high - low).replace("+", "±")}`
    : `${percent(low)} to ${percent(high)}`;
}

/** The change and its interval, on a scale from -reach to +reach that all rows share. */
function Interval({ row, reach }: { row: ComparedTest; reach: number }) {
  if (row.change === null) return null;
  const x = (change: number) => 60 + 56 * Math.max(-1, Math.min(1, change / reach));
  return (
    <svg
      class={`interval ${row.significant ? (row.worse ? "bad" : "good") : "muted"}`}
      viewBox="0 0 120 16"
      aria-hidden="true"
    >
      <path class="zero" d="M60 0v16" />
      <path d={`M${x(row.low ?? row.change)} 8H${x(row.high ?? row.change)}`} />
      <circle cx={x(row.change)} cy="8" r="3" />
    </svg>
  );
}

function Parts({ parts, metric }: { parts: TestComparison; metric: Metric }) {
  const paging = usePaging(20, "functions");
  const metrics = [...new Set(parts.files.flatMap((file) => Object.keys(file.metrics)))];
  const byFile = metrics.includes(metric.name)
    ? metric.name
    : metrics.find((name) => metric.kind !== "run" && name.startsWith(metric.kind));
  const byFunction = parts.total > 0 && (metric.kind === "run" || !byFile);
  const growth = ({ before, after }: { before: number | null; after: number | null }) =>
    Math.abs((after ?? 0) - (before ?? 0));
  if (byFunction) {
    // The largest differences come first, so the functions end with the first that is unchanged.
    const changed = parts.functions.filter((one) => growth(one) > 0);
    const unchanged =
      changed.length < parts.functions.length ? parts.total - paging.offset - changed.length : 0;
    return (
      <div>
        <Amounts what="Function" measure="instructions executed" unit="" rows={changed} />
        {unchanged > 0 && (
          <p class="body more muted">
            {count(unchanged, "function is", "functions are")} unchanged.
          </p>
        )}
        <Pager total={parts.total - unchanged} name="functions" {...paging} />
      </div>
    );
  }
  if (!byFile) return <p class="body muted">Only the totals of this test were stored.</p>;
  const rows = parts.files.map(({ name, metrics: own }) => ({
    name,
    before: null,
    after: null,
    ...own[byFile],
  }));
  return (
    <Amounts
      what="File"
      measure={byFile}
      unit={unitOf(byFile)}
      rows={rows.sort((a, b) => growth(b) - growth(a))}
    />
  );
}

function Inside({
  comparison: { before, after },
  row,
  metric,
}: {
  comparison: Comparison;
  row: ComparedTest;
  metric: Metric;
}) {
  const { test } = row;
  const ours = before.source.origin === "nightly" && after.source.origin === "nightly";
  const request = { before: before.id, after: after.id, test, ...usePaging(20, "functions") };
  const reply = useApi<TestComparison>(ours ? "comparison/test" : null, request);
  const sources = [...new Set([before.source.id, after.source.id])];
  return (
    <div class="inside">
      <div class="body row">
        <Link
          class="button"
          to={to.graph(...sources.map((source) => ({ source, test, metric: metric.name })))}
        >
          <Icon name="chart" />
          History
        </Link>
        {ours && sources.length === 1 && row.worse && (
          <RequestSeries
            label="Bisect this change"
            source={after.source.id}
            test={test}
            metric={metric.name}
            good={before.order}
            bad={after.order}
          />
        )}
        {ours ? (
          <Exports route="comparison/test" query={request} />
        ) : (
          <span class="muted">Imported runs have no files or functions.</span>
        )}
      </div>
      <Loaded reply={reply}>{(parts) => <Parts parts={parts} metric={metric} />}</Loaded>
    </div>
  );
}

export function Rows({ comparison }: { comparison: Comparison }) {
  const query = useQuery();
  const { rows, metric } = comparison;
  if (!metric || rows.length === 0) return null;
  const sort = query.get("sort") ?? (metric.bigger_is_better ? "change" : "-change");
  // One wild row must not flatten the others, so it may run off the scale.
  const ends = rows
    .map(({ change, low, high }) =>
      Math.max(...[change, low, high].map((one) => Math.abs(one ?? 0))),
    )
    .sort((a, b) => b - a);
  const reach = Math.max(0.05, ends[Math.floor(ends.length / 10)] ?? 0);
  return (
    <Table class="compared">
      <thead>
        <tr>
          <SortHeader by="test" sort={sort}>
            Test
          </SortHeader>
          <SortHeader by="before" sort={sort} number class="wide">
            Before
          </SortHeader>
          <SortHeader by="after" sort={sort} number>
            After
          </SortHeader>
          <SortHeader by="change" sort={sort} number>
            Change
          </SortHeader>
          <th class="wide" colSpan={2}>
            99.9% interval
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => {
          const open = query.get("test") === row.test;
          return (
            <Fragment key={row.test}>
              <tr>
                <td class="name">
                  <button
                    type="button"
                    class="disclose"
                    aria-expanded={open}
                    onClick={() => amend({ test: open ? null : row.test, functions: null })}
                  >
                    <Icon name="right" />
                    <span>{row.test}</span>
                  </button>
                  <p class="narrow detail">{intervalText(row.low, row.high)}</p>
                </td>
                <td class="number wide">{amount(row.before, metric.unit)}</td>
                <td class="number">{amount(row.after, metric.unit)}</td>
                <td class="number">
                  <Delta change={row.change} worse={row.significant ? row.worse : undefined} />
                </td>
                <td class="wide snug">
                  <Interval row={row} reach={reach} />
                </td>
                <td class="wide muted range">
                  {row.change !== null && intervalText(row.low, row.high)}
                </td>
              </tr>
              {open && (
                <tr class="opened">
                  <td colSpan={6}>
                    <Inside comparison={comparison} row={row} metric={metric} />
                  </td>
                </tr>
              )}
            </Fragment>
          );
        })}
      </tbody>
    </Table>
  );
}
