// What people decide about a regression, and the record of it.
import type { ComponentChildren } from "preact";
import { inReport } from "../api/client";
import type { Regression } from "../api/regression_types";
import { to } from "../links";
import { Field } from "../ui/controls";
import { Card } from "../ui/layout";
import { Link, OutsideLink } from "../ui/link";
import { When } from "../ui/text";
import { WriteButton } from "../ui/write";
import { isStanding } from "./words";

interface DecisionProps {
  id: number;
  action: string;
  label: string;
  bug?: string;
  children: ComponentChildren;
}

function Decision({ id, action, label, bug, children }: DecisionProps) {
  const body = (field: (name: string) => string) => ({
    action,
    note: field("note"),
    bug: bug ?? (field("bug") || null),
    into: field("into") || null,
  });
  return (
    <WriteButton
      label={label}
      title={`${label}: regression ${id}`}
      route={`regressions/${id}/triage`}
      body={body}
    >
      {children}
      <Field label="Note (optional)">
        <input name="note" type="text" />
      </Field>
    </WriteButton>
  );
}

export function TriageButtons({ regression }: { regression: Regression }) {
  const { id, state, acknowledged } = regression;
  if (inReport() || state === "merged") return null;
  const standing = isStanding(regression);
  return (
    <>
      {standing && !acknowledged && (
        <Decision id={id} action="acknowledge" label="Acknowledge">
          <p>It stays open, and others see that someone is on it.</p>
        </Decision>
      )}
      {standing && (
        <Decision id={id} action="accept" label="Accept">
          <p>
            The change is real and worth its price. It is closed, and gets no more bisection or
            revert.
          </p>
        </Decision>
      )}
      {standing && (
        <Decision id={id} action="ignore" label="Ignore">
          <p>
            It is noise, or does not matter. It is closed, and gets no more bisection or revert.
          </p>
        </Decision>
      )}
      {(state === "accepted" || state === "ignored") && (
        <Decision id={id} action="reopen" label="Reopen">
          <p>It counts as open again.</p>
        </Decision>
      )}
      {standing && (
        <Decision id={id} action="merge" label="Merge">
          <p>Its changes move to another regression with the same cause. This cannot be undone.</p>
          <Field label="Number of the other regression">
            <input name="into" type="number" min="1" required />
          </Field>
        </Decision>
      )}
      <Decision id={id} action="link" label="Link a bug">
        <Field label="Address or name of the bug">
          <input name="bug" type="text" required />
        </Field>
      </Decision>
    </>
  );
}

const past: Record<string, string> = {
  acknowledge: "acknowledged it",
  accept: "accepted it",
  ignore: "ignored it",
  reopen: "reopened it",
  merge: "merged it into",
  absorb: "merged in",
  link: "linked",
  unlink: "unlinked",
};

export function TriageRecord({ regression: { id, bugs, triage } }: { regression: Regression }) {
  if (bugs.length + triage.length === 0) return null;
  return (
    <Card title="Triage">
      <ul class="record">
        {bugs.map((bug) => (
          <li key={bug}>
            <span>
              <span class="muted">Bug</span> <OutsideLink href={bug}>{bug}</OutsideLink>
            </span>
            {!inReport() && (
              <Decision id={id} action="unlink" label="Unlink" bug={bug}>
                <p>Removes the link to {bug}.</p>
              </Decision>
            )}
          </li>
        ))}
        {triage.map(({ who, action, subject, note, time }, i) => (
          <li key={i}>
            <span>
              <strong>{who}</strong> {past[action] ?? action}{" "}
              {action === "merge" || action === "absorb" ? (
                <Link to={to.regression(Number(subject))}>#{subject}</Link>
              ) : (
                subject
              )}
              {note && <q>{note}</q>}
            </span>
            <span class="muted">
              <When time={time} />
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
