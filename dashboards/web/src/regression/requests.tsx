// Asking for work. The server only records a request; `nightjar work` or the next night does it.
import { inReport } from "../api/client";
import type { QueueItem, Regression } from "../api/regression_types";
import { Icon, type IconName } from "../ui/icon";
import { Link } from "../ui/link";
import { Badge, type Tone } from "../ui/text";
import { WriteButton } from "../ui/write";
import { isStanding } from "./words";

type Action = QueueItem["action"];

export const actionNames: Record<Action, string> = {
  bisect: "Bisection",
  explain: "Explanation",
  revert: "Revert",
};

const purposes: Record<Action, string> = {
  bisect: "Seeks the commit that caused it.",
  explain: "Narrows it to a file, a function and a pass.",
  revert: "Reverts the culprit at the present tip, and runs every job with and without the revert.",
};

export const isUnfinished = (item: QueueItem | null) =>
  item?.state === "waiting" || item?.state === "running";

export const WhoWorks = () => (
  <>
    The next night does it, or <code>nightjar work</code> does it now.
  </>
);

export function RequestState({ state }: { state: QueueItem["state"] }) {
  const looks: Record<typeof state, [Tone, IconName, string]> = {
    waiting: ["plain", "clock", "Waiting"],
    running: ["info", "bisect", "Running"],
    done: ["good", "check", "Done"],
    failed: ["bad", "cross", "Failed"],
    cancelled: ["plain", "none", "Cancelled"],
  };
  const [tone, icon, text] = looks[state];
  return (
    <Badge tone={tone} icon={icon}>
      {text}
    </Badge>
  );
}

export function RequestButton({
  regression,
  action,
  label,
}: {
  regression: Regression;
  action: Action;
  label: string;
}) {
  if (inReport() || !isStanding(regression) || regression.improvement) return null;
  return (
    <WriteButton
      label={label}
      title={`${actionNames[action]} of regression ${regression.id}`}
      route="queue"
      body={() => ({ action, regression: regression.id })}
      disabled={isUnfinished(regression.request)}
    >
      <p>
        {purposes[action]} The request goes into the queue. <WhoWorks />
      </p>
    </WriteButton>
  );
}

/** The newest request, unless the page shows what came of it. */
export function RequestNotice({ regression: { request, culprit } }: { regression: Regression }) {
  if (!request || (request.state === "done" && culprit) || request.state === "cancelled")
    return null;
  const failed = request.state === "failed";
  return (
    <p class={`notice ${failed ? "warn" : "info"}`} role="status">
      <Icon name={failed ? "warning" : "clock"} />
      <span>
        The {actionNames[request.action].toLowerCase()} that {request.who} asked for{" "}
        {failed ? "failed" : `is ${request.state}`}
        {request.note ? `: ${request.note}` : ""}. {request.state === "waiting" && <WhoWorks />}{" "}
        <Link to="queue">See the queue</Link>.
      </span>
    </p>
  );
}
