// How a regression is put into words, the same in lists and on its page.
import type { Change, RegressionHead } from "../api/regression_types";
import { capital, count, percent, short } from "../format";
import { Badge, Step, type Tone } from "../ui/text";

export const isStanding = ({ state }: RegressionHead) =>
  state === "open" || state === "provisional";

export const isFailure = (change: Change) => typeof change.after === "string";

/** The culprit's subject, or else what is known of where it lies. */
export function headline(regression: RegressionHead, candidates: number): string {
  const { culprit, good, bad, kind, verdict } = regression;
  if (culprit) return culprit.subject || `Commit ${short(culprit.revision)}`;
  if (!good || !bad) return `Regression ${regression.id}`;
  if (kind === "drift") return `Drift from ${short(good)} to ${short(bad)}`;
  if (verdict === "range") return `One of ${count(candidates, "commit")} up to ${short(bad)}`;
  return `Between ${short(good)} and ${short(bad)}`;
}

export function toneOf(regression: RegressionHead): Tone {
  if (regression.improvement) return "good";
  if (!isStanding(regression)) return "plain";
  return regression.severity === "minor" || regression.state === "provisional" ? "warn" : "bad";
}

/** "+58.4%", or "Fails". */
export function size({ worst, severity, improvement }: RegressionHead): string {
  if (improvement && (!worst || isFailure(worst))) return "Passes";
  return severity === "failure" ? "Fails" : percent(worst?.change);
}

export function severityName(regression: RegressionHead): string {
  return regression.improvement ? "better" : regression.severity;
}

export function WorstChange({ change }: { change: Change }) {
  return (
    <>
      <strong>{change.test}</strong> {!isFailure(change) && `${change.metric} `}
      <Step before={change.before} after={change.after} unit={change.unit} />
    </>
  );
}

/** Nothing for one that is open and that nobody has looked at. */
export function StateBadge({
  regression: { state, acknowledged },
}: {
  regression: RegressionHead;
}) {
  if (state === "open") return acknowledged ? <Badge icon="check">Acknowledged</Badge> : null;
  if (state === "provisional")
    return (
      <Badge tone="warn" icon="unknown">
        Provisional
      </Badge>
    );
  return state === "fixed" ? (
    <Badge tone="good" icon="check">
      Fixed
    </Badge>
  ) : (
    <Badge>{capital(state)}</Badge>
  );
}

/** How far the work on a standing regression has got. */
export function ProgressBadge({ regression }: { regression: RegressionHead }) {
  const { revert, bisecting, verdict, kind, compiler, improvement } = regression;
  if (!isStanding(regression) || improvement) return null;
  if (bisecting)
    return (
      <Badge tone="info" icon="bisect">
        Bisecting
      </Badge>
    );
  if (revert?.verified && revert.recommended)
    return (
      <Badge tone="good" icon="revert">
        Tested revert ready
      </Badge>
    );
  if (revert?.verified)
    return (
      <Badge tone="warn" icon="revert">
        Revert tested, not advised
      </Badge>
    );
  if (revert)
    return (
      <Badge tone="warn" icon="warning">
        Revert not verified
      </Badge>
    );
  if (verdict === "culprit") return <Badge>No revert</Badge>;
  if (kind === "drift") return <Badge>No single culprit</Badge>;
  const words = {
    pending: compiler ? "Not bisected yet" : "Not bisected",
    range: "Culprit hidden",
    inconclusive: "Bisection inconclusive",
    "no-change": "Not reproduced",
  };
  return <Badge>{words[verdict]}</Badge>;
}
