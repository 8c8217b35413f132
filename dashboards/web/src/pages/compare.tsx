import { useApi } from "../api/client";
import type { Comparison, MetricSummary, SourceRun, StatusChange } from "../api/types";
import { intervalText, Rows } from "../compare/rows";
import { byKind, count, percent } from "../format";
import { to } from "../links";
import { amend, go, here, type Query, useQuery } from "../location";
import { RequestSeries } from "../regression/request_series";
import { Commits } from "../ui/commits";
import { Filter, Pager, usePaging } from "../ui/controls";
import { Icon } from "../ui/icon";
import { Card, Exports, PageHead, Table } from "../ui/layout";
import { Link, OutsideLink } from "../ui/link";
import { RunPicker, SourceSelect, type Sources, useSources, WithSources } from "../ui/sources";
import { Empty, Loaded } from "../ui/states";
import { Badge, Detail, Status, When } from "../ui/text";

const pageLength = 50;
/** What belongs to one table, and not to the next. */
const tableState = { offset: null, rest: null, test: null, functions: null };

interface SideProps {
  label: string;
  sources: Sources;
  source: string;
  run: SourceRun | undefined;
  onSource: (id: string) => void;
  onRun: (id: string) => void;
}

function Side({ label, sources, source, run, onSource, onRun }: SideProps) {
  return (
    <div class="side">
      <div class="controls">
        <SourceSelect label={label} sources={sources} value={source} onChange={onSource} />
        <RunPicker
          label={`Revision ${label.toLowerCase()}`}
          source={source}
          run={run}
          by="id"
          onPick={onRun}
        />
      </div>
      <p class="meta">
        {run && (
          <>
            <Link to={to.run(run.id)}>{run.subject ?? "This run"}</Link>
            <When time={run.start} />
          </>
        )}
      </p>
    </div>
  );
}

function Pickers({ sources, after, data }: { sources: Sources; after: string; data?: Comparison }) {
  const before = useQuery().get("before");
  const named = (run: string | null) => run?.match(/^(\w+)@/)?.[1];
  const afterSource = named(after) ?? data?.after.source.id ?? sources[0].id;
  const beforeSource = named(before) ?? data?.before.source.id ?? afterSource;
  const show = (changes: Query) =>
    go(here({ before, after: data?.after.id ?? after, ...changes, ...tableState }));
  return (
    <div class="sides">
      <Side
        label="Before"
        sources={sources}
        source={beforeSource}
        run={data?.before}
        onSource={(id) => show({ before: id === afterSource ? null : `${id}@`, metric: null })}
        onRun={(id) => show({ before: id })}
      />
      <button
        type="button"
        aria-label="Swap before and after"
        disabled={!data}
        onClick={() => show({ before: data?.after.id, after: data?.before.id })}
      >
        <Icon name="swap" />
      </button>
      <Side
        label="After"
        sources={sources}
        source={afterSource}
        run={data?.after}
        onSource={(id) =>
          show({
            after: `${id}@`,
            before: beforeSource === afterSource || beforeSource === id ? null : before,
            metric: null,
          })
        }
        onRun={(id) => show({ after: id })}
      />
    </div>
  );
}

function Geomean({ metric, current }: { metric: MetricSummary; current: boolean }) {
  const { name, geomean, low, high, worse, better } = metric;
  const sure =
    low !== null && high !== null && (low > 0 || high < 0) && Math.abs(geomean ?? 0) >= 0.001;
  const tone = !sure ? "" : (geomean ?? 0) > 0 === metric.bigger_is_better ? "good" : "bad";
  return (
    <Link
      to={here({ metric: name, sort: null, offset: null, rest: null, functions: null })}
      current={current}
    >
      <span>{name}</span>
      <strong class={tone}>
        {percent(geomean)}{" "}
        {sure && (
          <Icon
            name={tone === "bad" ? "warning" : "check"}
            label={tone === "bad" ? "worse" : "better"}
          />
        )}
      </strong>
      <span class="detail">{geomean === null ? "not comparable" : intervalText(low, high)}</span>
      <span class="detail">
        {[worse > 0 && `${worse} worse`, better > 0 && `${better} better`]
          .filter(Boolean)
          .join(", ") ||
          (geomean !== null && "no test stands out")}
      </span>
    </Link>
  );
}

function Outcome({ change: { before, after } }: { change: StatusChange }) {
  if (after === null) return <Badge>Not run</Badge>;
  if (after === "pass") return <Badge tone="good">{before === null ? "New test" : "Mended"}</Badge>;
  if (before === after) return <Badge>Still fails</Badge>;
  return before === "pass" || before === null ? (
    <Badge tone="bad">New failure</Badge>
  ) : (
    <Badge tone="bad">Fails differently</Badge>
  );
}

function Failures({
  comparison: { failures, failures_total: total, before, after },
}: {
  comparison: Comparison;
}) {
  if (total === 0) return null;
  const bisectable = after.source.origin === "nightly" && before.source.id === after.source.id;
  return (
    <Card title="Failures">
      <div class="limited">
        <Table>
          <thead>
            <tr>
              <th>Test</th>
              <th class="wide">Before</th>
              <th>After</th>
              <th colSpan={2} />
            </tr>
          </thead>
          <tbody>
            {failures.map((change) => (
              <tr key={change.test}>
                <td class="name">
                  {change.test}
                  <Detail text={change.detail} />
                </td>
                <td class="wide snug">
                  <Status status={change.before} />
                </td>
                <td class="snug">
                  <Status status={change.after} />
                </td>
                <td class="snug">
                  <Outcome change={change} />
                </td>
                {bisectable && (
                  <td class="wide snug">
                    {change.before === "pass" && change.after !== null && (
                      <RequestSeries
                        label="Bisect"
                        source={after.source.id}
                        test={change.test}
                        metric="status"
                        good={before.order}
                        bad={after.order}
                      />
                    )}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </Table>
      </div>
      {total > failures.length && (
        <p class="body muted">And {total - failures.length} more; the runs' pages list them all.</p>
      )}
    </Card>
  );
}

/** The rows within the noise, which are asked for only when they are unfolded. */
function Insignificant({ request, total }: { request: Query; total: number }) {
  const open = useQuery().has("all");
  const paging = usePaging(pageLength, "rest");
  const reply = useApi<Comparison>(open && total > 0 ? "comparison" : null, {
    ...request,
    significant: false,
    ...paging,
  });
  if (total === 0) return null;
  return (
    <>
      <button
        type="button"
        class="disclose fold"
        aria-expanded={open}
        onClick={() => amend({ all: open ? null : 1, rest: null })}
      >
        <Icon name="right" />
        {count(total, "test")} without a significant change
      </button>
      <Loaded reply={reply}>
        {(rest) => (
          <div>
            <Rows comparison={rest} />
            <Pager total={rest.total} name="rest" {...paging} />
          </div>
        )}
      </Loaded>
    </>
  );
}

function Result({ comparison, request }: { comparison: Comparison; request: Query }) {
  const { metric, metrics, commits, total, insignificant } = comparison;
  const comparable = metrics.some(({ name, geomean }) => name === metric?.name && geomean !== null);
  const paging = usePaging(pageLength);
  return (
    <>
      <Failures comparison={comparison} />
      {metric ? (
        <>
          <section>
            <h3>Geomean of the tests that both runs have</h3>
            <nav class="geomeans" aria-label="Metrics">
              {byKind(metrics).map((one) => (
                <Geomean key={one.name} metric={one} current={one.name === metric.name} />
              ))}
            </nav>
          </section>
          <Card title={metric.name} aside={<Filter label="Filter tests" />}>
            {total + insignificant === 0 && (
              <Empty
                icon="search"
                title={request.q ? "No test matches" : "No test can be compared"}
              >
                {request.q ? "Change the filter" : "Choose other runs"}, or choose another metric.
              </Empty>
            )}
            {total === 0 && insignificant > 0 && !comparable && (
              <p class="body muted">
                These runs measured it in different ways or for different tests, so nothing can be
                compared. Choose another metric, or two runs on one target.
              </p>
            )}
            {total === 0 && insignificant > 0 && comparable && (
              <p class="body state good">
                <Icon name="pass" />
                No {request.q ? "matching " : ""}test changed significantly.
              </p>
            )}
            <Rows comparison={comparison} />
            <Pager total={total} {...paging} />
            <Insignificant request={request} total={insignificant} />
          </Card>
        </>
      ) : (
        <Card>
          <Empty title="These runs have no metric in common">
            Choose two runs of the same suite.
          </Empty>
        </Card>
      )}
      {commits.length > 0 && (
        <Card
          title={`${count(comparison.commits_total, "commit")} between them`}
          aside={
            comparison.range_url && (
              <OutsideLink href={comparison.range_url}>The whole diff</OutsideLink>
            )
          }
        >
          <Commits commits={commits} total={comparison.commits_total} />
        </Card>
      )}
    </>
  );
}

export function ComparePage() {
  const query = useQuery();
  const first = useSources().data?.[0];
  const after = query.get("after") || (first && `${first.id}@`);
  const request = {
    before: query.get("before"),
    after,
    metric: query.get("metric"),
    q: query.get("q"),
    sort: query.get("sort"),
  };
  const paging = usePaging(pageLength);
  const reply = useApi<Comparison>(after ? "comparison" : null, {
    ...request,
    significant: true,
    ...paging,
  });
  return (
    <>
      <PageHead title="Compare" lead="Two revisions of one job, or two compilers on one target.">
        {reply.data && <Exports route="comparison" query={request} />}
      </PageHead>
      <WithSources>
        {(sources) => <Pickers sources={sources} after={after ?? ""} data={reply.data} />}
      </WithSources>
      <Loaded reply={reply}>
        {(comparison) => <Result comparison={comparison} request={request} />}
      </Loaded>
    </>
  );
}
