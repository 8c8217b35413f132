// A job or an imported machine, with its runs.
import { useApi } from "../api/client";
import type { RunList, SourceDetail, SourceStatus } from "../api/types";
import { moment } from "../format";
import { to } from "../links";
import { url, useQuery } from "../location";
import { Filter, Pager, usePaging } from "../ui/controls";
import { Card, Exports, Facts, PageHead, Table } from "../ui/layout";
import { Link } from "../ui/link";
import { RetireButton, SourceBadges } from "../ui/source_status";
import { describe } from "../ui/sources";
import { Empty, Loaded } from "../ui/states";
import { Revision, When } from "../ui/text";

function Runs({ runs }: RunList) {
  if (runs.length === 0)
    return (
      <Empty icon="search" title="No run matches">
        Try the start of a hash, or a word of a subject.
      </Empty>
    );
  return (
    <Table>
      <thead>
        <tr>
          <th>Revision</th>
          <th>Subject</th>
          <th class="wide">Measured</th>
          <th />
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <tr key={run.id}>
            <td class="snug">
              <Link to={to.run(run.id)}>
                <Revision name={run.order} />
              </Link>
            </td>
            <td class="name">{run.subject}</td>
            <td class="wide snug muted">{moment(run.start)}</td>
            <td class="snug">
              <Link to={to.compare(null, run.id)}>Changes</Link>
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function State({ source }: { source: SourceStatus }) {
  return (
    <div class="row">
      <SourceBadges source={source} />
      {source.last_night && (
        <span class="muted">
          Last night: <When time={source.last_night} />
        </span>
      )}
      {source.error && <span class="warn">{source.error}</span>}
    </div>
  );
}

export function SourcePage() {
  const query = useQuery();
  const route = `sources/${encodeURIComponent(query.get("id") ?? "")}`;
  const paging = usePaging(50);
  const request = { q: query.get("q"), ...paging };
  const runs = useApi<RunList>(`${route}/runs`, request);
  const status = useApi<SourceStatus>(`${route}/status`, {}, () => 60).data;
  const text = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  return (
    <Loaded reply={useApi<SourceDetail>(route, { last: 1 })}>
      {({ source }) => (
        <>
          <PageHead title={source.name} lead={describe(source)}>
            <Link class="button" to={to.graph({ source: source.id, test: "", metric: "" })}>
              Graph
            </Link>
            <Link class="button" to={to.heatmap(source.id)}>
              Heat map
            </Link>
            <Link class="button" to={url("regressions", { source: source.id })}>
              Regressions
            </Link>
            {status && <RetireButton source={status} />}
          </PageHead>
          {status && <State source={status} />}
          {Object.keys(source.keys).length > 0 && (
            <Card title="Description">
              <div class="body limited">
                <Facts
                  facts={Object.entries(source.keys).map(([name, value]) => [name, text(value)])}
                />
              </div>
            </Card>
          )}
          <Card
            title="Runs"
            aside={
              <>
                <Filter label="Filter runs" />
                <Exports route={`${route}/runs`} query={request} />
              </>
            }
          >
            <Loaded reply={runs}>
              {(list) => (
                <div>
                  <Runs {...list} />
                  <Pager total={list.total} {...paging} />
                </div>
              )}
            </Loaded>
          </Card>
        </>
      )}
    </Loaded>
  );
}
