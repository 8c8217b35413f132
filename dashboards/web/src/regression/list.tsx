import type { Brief } from "../api/regression_types";
import { count } from "../format";
import { to } from "../links";
import { Icon } from "../ui/icon";
import { Link } from "../ui/link";
import { Revision, When } from "../ui/text";
import {
  headline,
  ProgressBadge,
  StateBadge,
  severityName,
  size,
  toneOf,
  WorstChange,
} from "./words";

/** "Name <address>" without the address. */
const nameOf = (author: string) => author.replace(/\s*<[^<>]*>$/, "") || author;

function Row({ regression }: { regression: Brief }) {
  const failure = regression.severity === "failure" && !regression.improvement;
  const { id, culprit, worst, changes, sources } = regression;
  return (
    <li>
      <div class={`size ${toneOf(regression)}`}>
        <strong>{failure ? <Icon name="fail" /> : size(regression)}</strong>
        <span>{severityName(regression)}</span>
      </div>
      <div class="what">
        <Link class="title" to={to.regression(id)}>
          {headline(regression, regression.candidates)}
        </Link>
        {worst && (
          <p>
            <WorstChange change={worst} />
            {changes > 1 && <span class="muted"> and {count(changes - 1, "more change")}</span>}
          </p>
        )}
        <p class="meta">
          <span>#{id}</span>
          {culprit && <Revision name={culprit.revision} />}
          {culprit?.author && <span>{nameOf(culprit.author)}</span>}
          <span>
            {sources.slice(0, 3).join(", ")}
            {sources.length > 3 && ` and ${sources.length - 3} more`}
          </span>
          <When time={regression.found} />
        </p>
      </div>
      <div class="row">
        <StateBadge regression={regression} />
        <ProgressBadge regression={regression} />
      </div>
    </li>
  );
}

export function RegressionRows({ regressions }: { regressions: Brief[] }) {
  return (
    <ul class="regressions">
      {regressions.map((one) => (
        <Row key={one.id} regression={one} />
      ))}
    </ul>
  );
}
