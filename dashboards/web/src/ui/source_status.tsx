// How a job or machine is doing, the same in the overview and on its own page.
import type { SourceStatus } from "../api/types";
import { count, day } from "../format";
import { to } from "../links";
import { url } from "../location";
import { Link } from "./link";
import { Badge } from "./text";
import { WriteButton } from "./write";

interface Props {
  source: SourceStatus;
}

function RegressionBadges({ source: { id, open, provisional } }: Props) {
  const list = url("regressions", { source: id });
  return (
    <>
      {open > provisional && (
        <Link to={list}>
          <Badge tone="bad" icon="warning">
            {count(open - provisional, "regression")}
          </Badge>
        </Link>
      )}
      {provisional > 0 && (
        <Link to={list}>
          <Badge tone="warn" icon="unknown">
            {provisional} provisional
          </Badge>
        </Link>
      )}
    </>
  );
}

export function SourceBadges({ source }: Props) {
  const { id, last, open, overdue, build_failed: broken, error, running, due } = source;
  const failures = last?.failures ?? 0;
  if (source.retired)
    return (
      <div class="row tight">
        <Badge icon="none">Retired</Badge>
        <RegressionBadges source={source} />
      </div>
    );
  return (
    <div class="row tight">
      {broken && (
        <Badge tone="bad" icon="fail">
          Does not build
        </Badge>
      )}
      <RegressionBadges source={source} />
      {!broken && last && failures > 0 && (
        <Link to={to.run(last.id)}>
          <Badge tone={open > source.provisional ? "bad" : "warn"} icon="fail">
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
        <Link to={to.source(id)} title="If it is no longer run, retire it on its page">
          <Badge tone="warn" icon="clock">
            Overdue{due && ` since ${day(due)}`}
          </Badge>
        </Link>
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

export function RetireButton({ source: { id, name, retired, running } }: Props) {
  const label = retired ? "Watch again" : "Retire";
  return (
    <WriteButton
      label={label}
      title={`${label}: ${name}`}
      route={`sources/${id}/${retired ? "unretire" : "retire"}`}
      body={() => ({})}
      anonymous
      disabled={running}
    >
      <p>
        {retired
          ? "The overview will expect nights of it again."
          : "The overview will expect no more nights of it, until one comes. Its history stays, and so do its open regressions until they are accepted or ignored."}
      </p>
    </WriteButton>
  );
}
