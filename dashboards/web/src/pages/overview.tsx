// The first page: was the night green, and if not, which commit, how bad, and is there a revert?
import { inReport, useApi } from "../api/client";
import type { Overview } from "../api/regression_types";
import type { Kind, SourceStatus } from "../api/types";
import { Sparkline } from "../chart/sparkline";
import { absent, count } from "../format";
import { to } from "../links";
import { RegressionRows } from "../regression/list";
import { Pager, usePaging } from "../ui/controls";
import { Icon } from "../ui/icon";
import { Card, Exports, Table, useTitle } from "../ui/layout";
import { Link } from "../ui/link";
import { SourceBadges } from "../ui/source_status";
import { describe } from "../ui/sources";
import { Loaded, NoResultsYet } from "../ui/states";
import { Revision, When } from "../ui/text";
import { verdictOf } from "../verdict";

const shownAtFirst = 6;
const trendNames: [Kind, string][] = [
  ["run", "Run time"],
  ["compile", "Compile time"],
  ["size", "Size"],
];

function SourceRow({ source }: { source: SourceStatus }) {
  const { id, last, trends } = source;
  return (
    <tr>
      <td class="name">
        <Link class="title" to={to.source(id)}>
          {source.name}
        </Link>
        <p class="detail">{describe(source)}</p>
        {source.error && !source.retired && <p class="detail warn">{source.error}</p>}
      </td>
      <td>
        <SourceBadges source={source} />
      </td>
      <td class="night">
        {source.last_night ? <When time={source.last_night} /> : <span class="muted">never</span>}
        {last && (
          <p class="detail">
            <Link to={to.run(last.id)} title={last.subject ?? undefined}>
              <Revision name={last.order} />
            </Link>{" "}
            · {count(last.tests, "test")}
          </p>
        )}
      </td>
      {trendNames.map(([kind, name]) => {
        const trend = trends.find((one) => one.kind === kind);
        return (
          <td key={kind} class="trend">
            <span class="narrow detail">{name}</span>
            {trend ? (
              <Link to={to.graph({ source: id, test: "", metric: trend.metric })}>
                <Sparkline trend={trend} />
              </Link>
            ) : (
              <span class="muted">{absent}</span>
            )}
          </td>
        );
      })}
    </tr>
  );
}

function SourceTable({ sources }: { sources: SourceStatus[] }) {
  return (
    <Table class="sources">
      <thead>
        <tr>
          <th>Name</th>
          <th>State</th>
          <th>Last night</th>
          {trendNames.map(([kind, name]) => (
            <th key={kind}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {sources.map((source) => (
          <SourceRow key={source.id} source={source} />
        ))}
      </tbody>
    </Table>
  );
}

export function OverviewView({
  overview,
  offset = 0,
  limit = overview.total,
}: {
  overview: Overview;
  offset?: number;
  limit?: number;
}) {
  const { sources, regressions, regressions_total: total, fixed } = overview;
  const empty = overview.total === 0 && total === 0;
  const { tone, icon, title, remarks } = verdictOf(overview);
  useTitle(empty ? "Overview" : title);
  if (empty)
    return (
      <>
        <h1>Overview</h1>
        <Card>
          <NoResultsYet />
        </Card>
      </>
    );
  const shown = inReport() ? regressions : regressions.slice(0, shownAtFirst);
  const watched = sources.filter((source) => !source.retired);
  const retired = sources.filter((source) => source.retired);
  const newest = sources
    .flatMap(({ last_night: time }) => (time ? [time] : []))
    .sort()
    .at(-1);
  return (
    <>
      <header class={`verdict ${tone}`}>
        <Icon name={icon} />
        <div>
          <h1>{title}</h1>
          <p class="meta">
            {remarks.map((remark) => (
              <span key={remark}>{remark}</span>
            ))}
          </p>
        </div>
        {newest && (
          <p class="muted">
            Last run <When time={newest} />
          </p>
        )}
      </header>
      {total > 0 && (
        <Card title="Open regressions" aside={<Exports route="regressions" />}>
          <RegressionRows regressions={shown} />
          {total > shown.length && (
            <p class="body more">
              <Link to="regressions">{count(total - shown.length, "more regression")}</Link>
            </p>
          )}
        </Card>
      )}
      <Card title="Jobs and machines" aside={<Exports route="overview" />}>
        {watched.length > 0 && <SourceTable sources={watched} />}
        {retired.length > 0 && (
          <details class="fold">
            <summary>{retired.length} retired</summary>
            <SourceTable sources={retired} />
          </details>
        )}
        <p class="body key more">
          Each line is the geomean of all tests over up to 30 nights, beside its change from the
          night before.
        </p>
        {!inReport() && <Pager total={overview.total} offset={offset} limit={limit} />}
      </Card>
      {fixed.length > 0 && !inReport() && (
        <Card title="Fixed this week">
          <RegressionRows regressions={fixed} />
        </Card>
      )}
    </>
  );
}

export function OverviewPage() {
  const paging = usePaging(1000);
  const reply = useApi<Overview>("overview", paging, ({ sources }) =>
    sources.some(({ running }) => running) ? 10 : 60,
  );
  return (
    <Loaded reply={reply}>{(overview) => <OverviewView overview={overview} {...paging} />}</Loaded>
  );
}
