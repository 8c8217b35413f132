import { inReport } from "../api/client";
import type { Regression } from "../api/regression_types";
import { count } from "../format";
import { to } from "../links";
import { Pager } from "../ui/controls";
import { Icon } from "../ui/icon";
import { Card, Exports, Table } from "../ui/layout";
import { Link } from "../ui/link";
import { Delta, Detail, Step } from "../ui/text";
import { isFailure } from "./words";

export function Changes({
  regression,
  offset,
  limit,
}: {
  regression: Regression;
  offset: number;
  limit: number;
}) {
  const { id, changes, changes_total: total, improvement } = regression;
  if (total === 0) return null;
  return (
    <Card title="Affected tests" aside={<Exports route={`regressions/${id}`} />}>
      <Table>
        <thead>
          <tr>
            <th>Test</th>
            <th class="wide">Job or machine</th>
            <th class="wide">Metric</th>
            <th class="number wide">Before and after</th>
            <th class="number">Change</th>
            {!inReport() && <th />}
          </tr>
        </thead>
        <tbody>
          {changes.map((change, i) => {
            const { source, test, good_run: good, bad_run: bad } = change;
            const metric = isFailure(change) ? "" : change.metric;
            return (
              <tr key={i}>
                <td class="name">
                  <Link to={source && test !== "(build)" && to.graph({ source, test, metric })}>
                    {test}
                  </Link>
                  <p class="narrow detail">
                    {change.job} · {change.metric}
                  </p>
                  <Detail text={change.detail} />
                </td>
                <td class="wide name">
                  <Link to={source && to.source(source)}>{change.job}</Link>
                </td>
                <td class="wide">{change.metric}</td>
                <td class="number wide">
                  <Step before={change.before} after={change.after} unit={change.unit} />
                </td>
                <td class="number">
                  {isFailure(change) ? (
                    <span class={`delta ${improvement ? "good" : "bad"}`}>
                      {change.after}
                      <Icon name={improvement ? "check" : "fail"} />
                    </span>
                  ) : (
                    <Delta change={change.change} worse={!improvement} />
                  )}
                </td>
                {!inReport() && (
                  <td class="snug">
                    {good && bad && (
                      <Link to={to.compare(good, bad, metric, metric && test)}>Compare</Link>
                    )}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </Table>
      {inReport() ? (
        total > changes.length && (
          <p class="body muted">And {count(total - changes.length, "more change")}.</p>
        )
      ) : (
        <Pager total={total} offset={offset} limit={limit} />
      )}
    </Card>
  );
}
