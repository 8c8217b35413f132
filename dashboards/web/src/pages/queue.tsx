// What has been asked for, what is being bisected, and a form to ask for more.
import { useState } from "preact/hooks";
import { useApi } from "../api/client";
import type { Queue, QueueItem } from "../api/regression_types";

import { count } from "../format";
import { to } from "../links";
import { BisectionState } from "../regression/bisection";
import { RequestSeries } from "../regression/request_series";
import { actionNames, isUnfinished, RequestState } from "../regression/requests";
import { Pager, Select, usePaging } from "../ui/controls";
import { Icon } from "../ui/icon";
import { Card, Exports, PageHead, Table } from "../ui/layout";
import { Link } from "../ui/link";
import { RunPicker, SourceSelect, TestPicker, useMetrics, useSources } from "../ui/sources";
import { Empty, Loaded } from "../ui/states";
import { Badge, Log, Revision, When } from "../ui/text";
import { WriteButton } from "../ui/write";

function SeriesForm({ source }: { source: string }) {
  const metrics = [...useMetrics(source), "status"];
  const [chosen, setChosen] = useState({ test: "", metric: "", good: "", bad: "" });
  const set = (key: keyof typeof chosen) => (value: string) =>
    setChosen({ ...chosen, [key]: value });
  const metric = chosen.metric || (metrics[0] ?? "");
  return (
    <>
      <TestPicker label="Test" source={source} shown={chosen.test} onPick={set("test")} />
      <Select
        label="Metric"
        value={metric}
        choices={metrics.map((name) => [name, name])}
        onChange={set("metric")}
      />
      <RunPicker
        label="Good revision"
        source={source}
        run={{ order: chosen.good }}
        by="order"
        onPick={set("good")}
      />
      <RunPicker
        label="Bad revision"
        source={source}
        run={{ order: chosen.bad }}
        by="order"
        onPick={set("bad")}
      />
      <RequestSeries label="Request" {...chosen} source={source} metric={metric} />
    </>
  );
}

function RequestForm() {
  const sources = useSources().data;
  const jobs = sources?.filter(({ origin }) => origin === "nightly") ?? [];
  const [chosen, setSource] = useState<string>();
  const source = chosen ?? jobs[0]?.id;
  return (
    <Card title="Request a bisection">
      <div class="body stack">
        {source && (
          <div class="controls">
            <SourceSelect label="Job" sources={jobs} value={source} onChange={setSource} />
            <SeriesForm key={source} source={source} />
          </div>
        )}
        <p class="muted">
          {sources && !source && "No job has run yet. "}
          To bisect a known regression, ask on <Link to="regressions">its page</Link>.
        </p>
      </div>
    </Card>
  );
}

const Range = ({ good, bad }: { good: string; bad: string }) => (
  <span class="step">
    <Revision name={good} />
    <Icon name="arrow" label="to" />
    <Revision name={bad} />
  </span>
);

function Request({ item }: { item: QueueItem }) {
  const { id, regression, test, good, bad } = item;
  return (
    <tr>
      <td class="snug">
        <RequestState state={item.state} />
      </td>
      <td class="name">
        {actionNames[item.action]} of{" "}
        {test ? (
          <strong>{test}</strong>
        ) : (
          <Link to={regression !== null && to.regression(regression)}>regression {regression}</Link>
        )}
        <p class="meta">
          {test && (
            <span>
              {item.metric} in {item.job}
            </span>
          )}
          {good && bad && <Range good={good} bad={bad} />}
          {test && regression !== null && (
            <Link to={to.regression(regression)}>regression {regression}</Link>
          )}
          <span>
            asked by {item.who} <When time={item.requested} />
          </span>
        </p>
        {item.note && <p class="detail">{item.note}</p>}
        {item.log && (
          <details class="inline">
            <summary>Log</summary>
            <Log text={item.log} />
          </details>
        )}
      </td>
      <td class="snug">
        {item.state === "waiting" && (
          <WriteButton
            label="Withdraw"
            title="Withdraw the request"
            route={`queue/${id}/cancel`}
            anonymous
            body={() => ({})}
          >
            <p>It will not be worked on.</p>
          </WriteButton>
        )}
      </td>
    </tr>
  );
}

function Bisections({ bisections }: Queue) {
  if (bisections.length === 0) return null;
  return (
    <Card title="Recent bisections">
      <Table>
        <tbody>
          {bisections.map((one) => (
            <tr key={one.id}>
              <td class="snug">
                <BisectionState bisection={one} />
              </td>
              <td class="name">
                <Link to={to.bisection(one.id)}>{one.test}</Link>
                <p class="meta">
                  <span>
                    {one.metric}
                    {one.job && ` in ${one.job}`}
                  </span>
                  <Range good={one.good} bad={one.bad} />
                  <span>{count(one.probes, "probe")}</span>
                  <When time={one.started} />
                </p>
              </td>
              <td class="wide snug">
                {one.regression !== null && (
                  <Link to={to.regression(one.regression)}>Regression {one.regression}</Link>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}

export function QueuePage() {
  const paging = usePaging(25);
  const busy = (queue: Queue) =>
    queue.items.some(isUnfinished) || queue.bisections.some(({ running }) => running);
  const reply = useApi<Queue>("queue", paging, (queue) => (busy(queue) ? 2 : 15));
  return (
    <>
      <PageHead title="Work queue">
        <Exports route="queue" />
      </PageHead>
      <RequestForm />
      <Loaded reply={reply}>
        {(queue) => (
          <>
            <Card
              title="Requests"
              aside={
                queue.worker ? (
                  <Badge tone="good" icon="check">
                    A worker is running
                  </Badge>
                ) : (
                  <Badge>No worker is running</Badge>
                )
              }
            >
              {!queue.worker && queue.items.some(isUnfinished) && (
                <p class="body muted">
                  These wait for the next night. To start now, run <code>nightjar work</code> beside
                  your config.
                </p>
              )}
              {queue.total === 0 ? (
                <Empty title="Nothing has been requested">
                  A night bisects what it finds by itself. For anything else, use the form above.
                </Empty>
              ) : (
                <Table>
                  <tbody>
                    {queue.items.map((item) => (
                      <Request key={item.id} item={item} />
                    ))}
                  </tbody>
                </Table>
              )}
              <Pager total={queue.total} {...paging} />
            </Card>
            <Bisections {...queue} />
          </>
        )}
      </Loaded>
    </>
  );
}
