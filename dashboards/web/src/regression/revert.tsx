// The revert: whether to take it, what it cures and breaks, and how to apply it.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { apiUrl, inReport, useApi } from "../api/client";
import type { Effect, EffectKind, Regression, Revert } from "../api/regression_types";
import { capital, isHash, shellWord, short } from "../format";
import { Icon, type IconName } from "../ui/icon";
import { Card, Facts } from "../ui/layout";
import { OutsideLink } from "../ui/link";
import { Command, Log, Revision, type Tone } from "../ui/text";
import { RequestButton } from "./requests";
import { isStanding } from "./words";

const effects: [EffectKind, string, IconName, Tone][] = [
  ["cures", "Cures", "pass", "good"],
  ["breaks", "Breaks", "fail", "bad"],
  ["does_not_cure", "Does not cure", "fail", "bad"],
  ["slows", "Makes worse", "warning", "warn"],
  ["undecided", "Too noisy to tell", "unknown", "warn"],
  ["improves", "Also improves", "check", "good"],
  ["unchecked", "Not checked", "unknown", "warn"],
  ["left_out", "Left out", "none", "plain"],
];

const realTime = {
  "not-measured": "",
  worse: "The tip is slower than the revert on the clock too.",
  "not-worse": "The clock shows no gain from the revert.",
  unclear: "It was measured, and shows neither a gain nor its absence.",
};

function Lines({ lines }: { lines: Effect[] }) {
  const [all, setAll] = useState(lines.length <= 6);
  return (
    <ul>
      {(all ? lines : lines.slice(0, 5)).map((line, i) => (
        <li key={i}>
          <strong>{line.test}</strong> {line.text} <span class="muted">{line.job}</span>
        </li>
      ))}
      {!all && (
        <li>
          <button type="button" class="plain-link" onClick={() => setAll(true)}>
            Show all {lines.length}
          </button>
        </li>
      )}
    </ul>
  );
}

function Effects({ revert }: { revert: Revert }) {
  return (
    <dl class="facts effects">
      {effects.map(([kind, name, icon, tone]) => {
        const none = revert[kind].length === 0;
        if (none && (kind !== "breaks" || !revert.verified)) return null;
        return (
          <div key={kind}>
            <dt class={`state ${none ? "good" : tone}`}>
              <Icon name={none ? "pass" : icon} />
              {name}
            </dt>
            <dd>{none ? "No test" : <Lines lines={revert[kind]} />}</dd>
          </div>
        );
      })}
    </dl>
  );
}

const patchName = (id: number) => `revert-${id}.patch`;

/** A server has the patch at a route. A report carries it, if it is text. */
const useCarriedPatch = ({ patch }: Revert) => useApi<string>(inReport() ? patch : null).data;

function Download({ id, revert }: { id: number; revert: Revert }) {
  const carried = useCarriedPatch(revert);
  if (inReport() && !carried) return null;
  const href = carried
    ? `data:text/x-patch;charset=utf-8,${encodeURIComponent(carried)}`
    : apiUrl(revert.patch);
  return (
    <a
      class={revert.recommended ? "button primary" : "button"}
      href={href}
      download={patchName(id)}
    >
      <Icon name="download" />
      Download the patch
    </a>
  );
}

function Prepared({ regression, revert }: { regression: Regression; revert: Revert }) {
  const { verified, recommended, clone, branch } = revert;
  const advice = !verified
    ? "Not verified"
    : recommended
      ? "Verified and recommended"
      : "Verified, but not recommended";
  const hashes = (list: string[]) => list.map(short).join(", ");
  const carried = useCarriedPatch(revert);
  const address = inReport() ? "" : new URL(apiUrl(revert.patch), location.href).href;
  return (
    <div class="body stack">
      <p class={`notice ${verified && recommended ? "good" : "warn"}`}>
        <Icon name={verified && recommended ? "pass" : "warning"} />
        <span>
          <strong>{advice}:</strong> {revert.reason}. Tested on top of{" "}
          <Revision name={revert.tip} />.
        </span>
      </p>
      <Effects revert={revert} />
      <Facts
        facts={[
          ["Real time", realTime[revert.real_time]],
          ["Also reverts", hashes(revert.dependents)],
          ["Kept as at the tip", revert.kept_files.join(", ")],
          ["Measured without", hashes(revert.measured_without)],
          ...revert.actions.map(
            ({ action, state, branch: pushed, detail }): [string, ComponentChildren] => [
              capital(action.replace("-", " ")),
              <>
                {state}
                {pushed && (
                  <>
                    {" "}
                    <code>{pushed}</code>
                  </>
                )}
                {detail && (
                  <>
                    : <OutsideLink href={detail}>{detail}</OutsideLink>
                  </>
                )}
              </>,
            ],
          ),
        ]}
      />
      {address && <Command text={`curl -fsS ${shellWord(address)} | git am`} />}
      {carried && <Command text={`git am ${patchName(regression.id)}`} />}
      {clone && branch && (
        <details class="inline">
          <summary>As a branch, on the machine that tested it</summary>
          <Command text={`git fetch ${shellWord(clone)} ${shellWord(branch)}`} />
        </details>
      )}
    </div>
  );
}

function Missing({
  regression: { revert_obstacles: obstacles, revert_report: report },
}: {
  regression: Regression;
}) {
  if (!report)
    return (
      <p class="body muted">
        None has been prepared. The next night does that, or you can ask for one now.
      </p>
    );
  return (
    <div class="body stack">
      <p class="notice warn">
        <Icon name="warning" />
        <span>
          <strong>There is no patch.</strong> It has to be reverted or mended by hand.
        </span>
      </p>
      {obstacles && (
        <Facts
          facts={[
            ["Conflicts in", obstacles.conflicts.join(", ")],
            ["Commits in the way", obstacles.dependents.map(short).join(", ")],
          ]}
        />
      )}
      <Log text={report} />
    </div>
  );
}

export function RevertCard({ regression }: { regression: Regression }) {
  const { id, revert, revert_report: report } = regression;
  // An installed release has no revert.
  const possible = isHash(regression.culprit?.revision ?? "") && isStanding(regression);
  if (!revert && !report && !possible) return null;
  const aside = (
    <>
      <RequestButton
        regression={regression}
        action="revert"
        label={revert || report ? "Test again" : "Prepare a revert"}
      />
      {revert && <Download id={id} revert={revert} />}
    </>
  );
  return (
    <Card title="Revert" aside={aside}>
      {revert ? (
        <Prepared regression={regression} revert={revert} />
      ) : (
        <Missing regression={regression} />
      )}
    </Card>
  );
}
