// The first page: was the night green, and if not, which commit, how bad, and is there a revert?
import { inReport, useApi } from "../api/client";
import type { Overview } from "../api/regression_types";
import type { Kind, SourceStatus } from "../api/types";
import { Sparkline } from "../chart/sparkline";
import { absent, count, day } from "../format";
import { to } from "../links";
import { url } from "../location";
import { RegressionRows } from "../regression/list";
import { Pager, usePaging } from "../ui/controls";
import { Icon, type IconName } from "../ui/icon";
import { Card, Exports, Table, useTitle } from "../ui/layout";
import { Link } from "../ui/link";
import { describe } from "../ui/sources";
import { Loaded, NoResultsYet } from "../ui/states";
import { Badge, Revision, type Tone, When } from "../ui/text";

const shownAtFirst = 6;
const trendNames: [Kind, string][] = [
  ["run", "Run time"],
  ["compile", "Compile time"],
  ["size", "Size"],
];

interface Verdict {
  tone: Tone;
  icon: IconName;
  title: string;
  remarks: string[];
}

/** Green takes more than the lack of regressions: a night that did not run has shown nothing. */
function verdictOf({ sources, regressions, regressions_total: total, now }: Overview): Verdict {
  const some = <T,>(list: T[], test: (item: T) => unknown, one: string, many: string) => {
    const n = list.filter(test).length;
    return n > 0
      ? [
          `${(list as unknown) === regressions && total > list.length ? "at least " : ""}${count(n, one, many)}`,
        ]
      : [];
  };
  const confirmed = regressions.some(({ state }) => state === "open");
  const broken = some(
    sources,
    (s) => s.build_failed,
    "job's compiler does not build",
    "jobs' compilers do not build",
  );
  const late = [
    ...some(sources, (s) => s.error, "job could not finish", "jobs could not finish"),
    ...some(
      sources,
      (s) => !s.last && !s.running && !s.error,
      "job or machine has had no night",
      "jobs or machines have had no night",
    ),
    ...some(sources, (s) => s.overdue, "job or machine is overdue", "jobs or machines are overdue"),
  ];
  const running = some(sources, (s) => s.running, "job is running now", "jobs are running now");
  const failing = sources.reduce((sum, { last }) => sum + (last?.failures ?? 0), 0);
  if (total > 0) {
    const fresh = some(
      regressions,
      (r) => Date.parse(now) - Date.parse(r.found) < 24 * 3600_000,
      "is new today",
      "are new today",
    );
    const remarks = [
      ...(fresh.length > 0 ? fresh : regressions.length === total ? ["none is new today"] : []),
      ...some(regressions, (r) => r.severity === "failure", "makes tests fail", "make tests fail"),
      ...some(
        regressions,
        (r) => r.revert?.verified && r.revert.recommended,
        "tested revert is waiting",
        "tested reverts are waiting",
      ),
      ...some(regressions, (r) => r.bisecting, "is being bisected", "are being bisected"),
      ...some(
        regressions,
        (r) => confirmed && r.state === "provisional",
        "is provisional",
        "are provisional",
      ),
      ...broken,
      ...late,
      ...running,
    ];
    if (confirmed || broken.length > 0)
      return { tone: "bad", icon: "fail", title: count(total, "open regression"), remarks };
    return {
      tone: "warn",
      icon: "unknown",
      title: count(total, "provisional regression"),
      remarks: ["The next runs will tell", ...remarks],
    };
  }
  const none = "no open regressions";
  if (broken[0])
    return { tone: "bad", icon: "fail", title: broken[0], remarks: [none, ...late, ...running] };
  if (late[0])
    return {
      tone: "warn",
      icon: "clock",
      title: late[0],
      remarks: [none, ...late.slice(1), ...running],
    };
  if (running[0])
    return {
      tone: "info",
      icon: "clock",
      title: "The night is still running",
      remarks: [`${none} so far`, ...running],
    };
  if (failing > 0)
    return {
      tone: "warn",
      icon: "warning",
      title: "No open regressions",
      remarks: [`but ${count(failing, "test fails", "tests fail")}`],
    };
  return {
    tone: "good",
    icon: "pass",
    title: "All green",
    remarks: [none, "every job and machine is on time"],
  };
}

function SourceBadges({ source }: { source: SourceStatus }) {
  const { id, last, open, overdue, build_failed: broken, error, running, due } = source;
  const failures = last?.failures ?? 0;
  return (
    <div class="row tight">
      {broken && (
        <Badge tone="bad" icon="fail">
          Does not build
        </Badge>
      )}
      {open > 0 && (
        <Link to={url("regressions", { source: id })}>
          <Badge tone="bad" icon="warning">
            {count(open, "regression")}
          </Badge>
        </Link>
      )}
      {!broken && last && failures > 0 && (
        <Link to={to.run(last.id)}>
          <Badge tone={open > 0 ? "bad" : "warn"} icon="fail">
            {failures} failing
          </Badge>
        </Link>
      )}
      {error && (
        <Badge tone="warn" icon="warning">
          Did not finish
        </Badge>
      )}
      {overdue && (
        <Badge tone="warn" icon="clock">
          Overdue{due && ` since ${day(due)}`}
        </Badge>
      )}
      {!last && !running && !error && <Badge>No night yet</Badge>}
      {running && (
        <Badge tone="info" icon="clock">
          Running
        </Badge>
      )}
      {last && !(broken || open || failures || error || overdue || running) && (
        <Badge tone="good" icon="pass">
          Green
        </Badge>
      )}
    </div>
  );
}

function SourceRow({ source }: { source: SourceStatus }) {
  const { id, last, trends } = source;
  return (
    <tr>
      <td class="name">
        <Link class="title" to={to.source(id)}>
          {source.name}
        </Link>
        <p class="detail">{describe(source)}</p>
        {source.error && <p class="detail warn">{source.error}</p>}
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
