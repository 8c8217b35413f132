import { useApi } from "../api/client";
import type { Run } from "../api/types";
import { amount, byKind, count, moment, short } from "../format";
import { to } from "../links";
import { useQuery } from "../location";
import { Filter, Pager, usePaging } from "../ui/controls";
import { Icon } from "../ui/icon";
import { Card, Exports, Facts, PageHead, Table } from "../ui/layout";
import { Link } from "../ui/link";
import { Empty, Loaded } from "../ui/states";
import { Badge, CommitLink, Detail, Log, Status } from "../ui/text";

function Results({ run }: { run: Run }) {
  const metrics = byKind(run.metrics).filter(({ name }) =>
    run.results.some(({ values }) => values[name] != null),
  );
  return (
    <Table class="results">
      <thead>
        <tr>
          <th>Test</th>
          <th>Status</th>
          {metrics.map(({ name }) => (
            <th key={name} class="number">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {run.results.map(({ test, status, detail, values }) => (
          <tr key={test}>
            <td class="name">
              {test}
              <Detail text={detail} />
            </td>
            <td class="snug">
              <Status status={status} />
            </td>
            {metrics.map(({ name, unit }) => (
              <td key={name} class="number">
                <Link
                  class="subtle"
                  to={
                    values[name] != null && to.graph({ source: run.source.id, test, metric: name })
                  }
                >
                  {amount(values[name], unit)}
                </Link>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function Outcome({ run: { failures, tests } }: { run: Run }) {
  if (failures > 0)
    return (
      <Badge tone="bad" icon="fail">
        {failures} of {count(tests, "test")} failed
      </Badge>
    );
  return tests > 0 ? (
    <Badge tone="good" icon="pass">
      {count(tests, "test")} passed
    </Badge>
  ) : (
    <Badge tone="warn" icon="warning">
      No test ran
    </Badge>
  );
}

export function RunPage() {
  const query = useQuery();
  const route = `runs/${encodeURIComponent(query.get("id") ?? "")}`;
  const paging = usePaging(50);
  const request = { q: query.get("q"), ...paging };
  return (
    <Loaded reply={useApi<Run>(route, request)}>
      {(run) => (
        <>
          <PageHead title={`${run.source.name} at ${short(run.order)}`} lead={run.commit.subject}>
            <Link class="button" to={run.previous && to.run(run.previous)}>
              <Icon name="left" />
              Earlier
            </Link>
            <Link class="button" to={run.next && to.run(run.next)}>
              Later
              <Icon name="right" />
            </Link>
            <Link class="button" to={run.previous && to.compare(run.previous, run.id)}>
              Compare with the run before
            </Link>
          </PageHead>
          <div class="columns even">
            <Card title="Run">
              <div class="body">
                <Facts
                  facts={[
                    ["Outcome", <Outcome key="outcome" run={run} />],
                    [
                      run.source.origin === "nightly" ? "Job" : "Machine",
                      <Link key="source" to={to.source(run.source.id)}>
                        {run.source.name}
                      </Link>,
                    ],
                    ["Revision", <CommitLink key="commit" commit={run.commit} />],
                    ["Author", run.commit.author],
                    ["Measured", moment(run.start)],
                  ]}
                />
              </div>
            </Card>
            <Card title="Machine and settings">
              <div class="body limited">
                {Object.keys(run.facts).length > 0 ? (
                  <Facts facts={Object.entries(run.facts)} />
                ) : (
                  <p class="muted">The report had no keys for its machine or run.</p>
                )}
              </div>
            </Card>
          </div>
          {run.logs.length > 0 && (
            <Card title="Logs">
              {run.logs.map(({ name, text }, i) => (
                <details key={i} class="fold" open={i === 0}>
                  <summary>{name}</summary>
                  <Log text={text} />
                </details>
              ))}
            </Card>
          )}
          <Card
            title="Results"
            aside={
              <>
                <Filter label="Filter tests" />
                <Exports route={route} query={request} />
              </>
            }
          >
            {run.results.length > 0 ? (
              <Results run={run} />
            ) : (
              <Empty icon="search" title="No test to show">
                {request.q ? "Change the filter." : "See the logs, or an earlier run."}
              </Empty>
            )}
            <Pager total={run.total} {...paging} />
          </Card>
        </>
      )}
    </Loaded>
  );
}
