// A bisection, drawn over its range of commits: one row for each commit that was tried, in the
// order of trying, so that the range can be seen to close in on the culprit.
import type { Bisection, BisectionHead, Probe } from "../api/regression_types";
import { amount, count, short, unitOf } from "../format";
import { Icon, type IconName } from "../ui/icon";
import { Badge, Log, Revision, type Tone, When } from "../ui/text";

type Finding =
  "good" | "bad" | "mixed" | "read" | "unbuildable" | "untestable" | "distrusted" | "testing";

const looks: Record<Finding, [IconName, Tone, string]> = {
  good: ["pass", "good", "good"],
  bad: ["fail", "bad", "bad"],
  mixed: ["unknown", "warn", "mixed"],
  read: ["none", "plain", "measured"],
  unbuildable: ["warning", "warn", "does not build"],
  untestable: ["unknown", "warn", "cannot be tested"],
  distrusted: ["none", "plain", "set aside"],
  testing: ["clock", "info", "testing now"],
};

interface Tried {
  revision: string;
  position: number | undefined;
  probes: Probe[];
  finding: Finding;
}

function findingOf(probes: Probe[]): Finding {
  const trusted = probes.filter((probe) => probe.trusted);
  const read = trusted.filter((probe) => probe.outcome === "read");
  if (read.length === 0)
    return trusted.at(-1)?.outcome ?? (probes.length > 0 ? "distrusted" : "testing");
  const share = (side: string) => read.filter((probe) => probe.side === side).length / read.length;
  if (share("good") > 0.75) return "good";
  if (share("bad") > 0.75) return "bad";
  return share("good") + share("bad") > 0 ? "mixed" : "read";
}

function triedIn({ probes, probing, running, commits }: Bisection): Tried[] {
  const revisions = new Set([
    ...probes.map(({ revision }) => revision),
    ...(running && probing ? [probing] : []),
  ]);
  return [...revisions].map((revision) => {
    const own = probes.filter((probe) => probe.revision === revision);
    const position =
      own[0]?.position ?? commits.find((commit) => commit.revision === revision)?.position;
    return { revision, position, probes: own, finding: findingOf(own) };
  });
}

/** After each commit tried: the last good place and the first bad one, of those that agree. */
function remainingRanges(tried: Tried[], length: number): [number, number][] {
  let [good, bad] = [0, length - 1];
  return tried.map(({ position, finding }) => {
    if (position !== undefined && position > good && position < bad) {
      if (finding === "good") good = position;
      if (finding === "bad") bad = position;
    }
    return [good, bad];
  });
}

function reading(probes: Probe[], metric: string): string {
  const read = probes.filter((probe) => probe.trusted && probe.outcome === "read");
  const values = read.flatMap(({ value }) => (value === null ? [] : [value])).sort((a, b) => a - b);
  if (metric !== "status")
    return values.length > 0 ? amount(values[values.length >> 1], unitOf(metric)) : "";
  const failed = read.filter(({ value }) => value).length;
  if (failed > 0 && failed < read.length) return `${failed} of ${read.length} fail`;
  return failed > 0 ? (read.at(-1)?.failure ?? "fails") : read.length > 0 ? "passes" : "";
}

function ProbeLogs({ probes, metric }: { probes: Probe[]; metric: string }) {
  if (probes.length === 0) return <p class="muted">Its result will appear here.</p>;
  return (
    <ol>
      {probes.map((probe, i) => (
        <li key={i}>
          <p class="meta">
            <span>{reading([{ ...probe, trusted: true }], metric) || looks[probe.outcome][2]}</span>
            {!probe.trusted && <span>set aside: it says nothing of this commit</span>}
            <span>took {amount(probe.seconds, "s", 2)}</span>
            <When time={probe.taken} />
            {!probe.log && <span>no output</span>}
          </p>
          {probe.log && <Log text={probe.log} />}
        </li>
      ))}
    </ol>
  );
}

export function BisectionState({ bisection }: { bisection: BisectionHead }) {
  if (bisection.running)
    return (
      <Badge tone="info" icon="bisect">
        Running
      </Badge>
    );
  return bisection.finished ? (
    <Badge icon="check">Finished</Badge>
  ) : (
    <Badge tone="warn" icon="clock">
      Not concluded
    </Badge>
  );
}

export function BisectionView({ bisection, culprit }: { bisection: Bisection; culprit?: string }) {
  const { length, commits, metric } = bisection;
  const tried = triedIn(bisection);
  const ranges = remainingRanges(tried, length);
  const at = (position: number) => (100 * position) / Math.max(1, length - 1);
  const subjects = new Map(commits.map(({ revision, subject }) => [revision, subject]));
  const culpritAt = commits.find(({ revision }) => revision === culprit)?.position;
  return (
    <div class="bisection">
      <p class="body meta">
        <strong>{bisection.test}</strong>
        <span>{metric}</span>
        {bisection.job && <span>{bisection.job}</span>}
        <span>
          {count(length - 1, "commit")}, {count(bisection.probes.length, "probe")}
        </span>
        <span role="status">
          <BisectionState bisection={bisection} />
        </span>
      </p>
      <div class="probe ruler">
        <span class="commit" />
        <span class="track">
          <span class="ends">
            <span>
              good <Revision name={bisection.good} />
            </span>
            <span>
              <Revision name={bisection.bad} /> bad
            </span>
          </span>
          {length <= 130 &&
            commits.map(({ position, revision, subject }) => (
              <i
                key={revision}
                class={revision === culprit ? "tick culprit" : "tick"}
                title={`${short(revision)} ${subject ?? ""}`}
                style={{ left: `${at(position)}%` }}
              />
            ))}
        </span>
      </div>
      {tried.map(({ revision, position, probes, finding }, i) => {
        const [icon, tone, words] = looks[finding];
        const [from, to] = ranges[i] ?? [0, 0];
        return (
          <details key={revision}>
            <summary class="probe">
              <span class="commit">
                <Revision name={revision} />
                {revision === culprit && finding !== "good" && <Badge tone="bad">culprit</Badge>}
                <span class="subject" title={subjects.get(revision) ?? undefined}>
                  {subjects.get(revision)}
                </span>
              </span>
              <span class="track">
                <i class="remaining" style={{ left: `${at(from)}%`, width: `${at(to - from)}%` }} />
                {culpritAt !== undefined && (
                  <i class="culprit-line" style={{ left: `${at(culpritAt)}%` }} />
                )}
                {position !== undefined && (
                  <span class={`mark ${tone}`} style={{ left: `${at(position)}%` }}>
                    <Icon name={icon} />
                  </span>
                )}
              </span>
              <span class="finding">
                <span class={tone}>
                  {bisection.running && revision === bisection.probing ? looks.testing[2] : words}
                </span>{" "}
                <span class="muted">{reading(probes, metric)}</span>
              </span>
            </summary>
            <ProbeLogs probes={probes} metric={metric} />
          </details>
        );
      })}
      <p class="body key">
        <span>
          <i class="band" /> still in question
        </span>
        <span>
          {tried.length > 0
            ? "Open a row for its probes and their logs."
            : "The first probe will appear here."}
        </span>
      </p>
    </div>
  );
}
