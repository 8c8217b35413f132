import { inReport } from "../api/client";
import type { Regression } from "../api/regression_types";
import { capital, count } from "../format";
import { to } from "../links";
import { Commits } from "../ui/commits";
import { Card, Facts } from "../ui/layout";
import { Link, OutsideLink } from "../ui/link";
import { Badge, Command, CommitLink, Revision, When } from "../ui/text";
import { BisectionView } from "./bisection";
import { Changes } from "./changes";
import { ExplanationView } from "./explanation";
import { HistoryCard } from "./history";
import { RequestButton, RequestNotice } from "./requests";
import { RevertCard } from "./revert";
import { TriageButtons, TriageRecord } from "./triage";
import {
  headline,
  ProgressBadge,
  StateBadge,
  severityName,
  size,
  toneOf,
  WorstChange,
} from "./words";

interface Props {
  regression: Regression;
}

function Head({ regression }: Props) {
  const { id, improvement, compiler, sources, merged_into: into } = regression;
  const Heading = inReport() ? "h2" : "h1";
  return (
    <header class="page-head" id={`regression-${id}`}>
      <div>
        <p class="meta">
          <span>
            {improvement ? "Improvement" : "Regression"} {id}{" "}
            {compiler ? `in ${compiler}` : `on ${sources.join(", ")}`}
          </span>
          <span>
            found <When time={regression.found} />
          </span>
        </p>
        <Heading class="headline">{headline(regression, regression.candidates_total)}</Heading>
        <div class="row">
          <Badge tone={toneOf(regression)}>{capital(severityName(regression))}</Badge>
          {regression.state === "open" && !regression.acknowledged && !improvement && (
            <Badge>Open</Badge>
          )}
          <StateBadge regression={regression} />
          <ProgressBadge regression={regression} />
          {into !== null && <Link to={to.regression(into)}>Go to regression {into}</Link>}
        </div>
      </div>
      <div class="row">
        <TriageButtons regression={regression} />
      </div>
    </header>
  );
}

function Summary({ regression }: Props) {
  const { culprit, worst, good, bad, confidence, explanations, changes_total: total } = regression;
  const explained =
    explanations.find(({ test, metric }) => test === worst?.test && metric === worst.metric) ??
    explanations[0];
  const names = (list: (string | null)[] = []) =>
    list.some(Boolean) && <code>{list.join(", ")}</code>;
  return (
    <Card title="Summary">
      <div class="body stack">
        {worst && (
          <div class="worst">
            <strong class={`figure ${toneOf(regression)}`}>{size(regression)}</strong>
            <p>
              <WorstChange change={worst} />
              {total > 1 && <span class="muted"> and {count(total - 1, "more change")}</span>}
            </p>
          </div>
        )}
        <Facts
          facts={[
            [
              "Culprit",
              culprit && (
                <>
                  <CommitLink commit={culprit} />
                  {confidence < 1 && confidence > 0 && (
                    <span class="muted">
                      {" "}
                      with {Math.floor(confidence * 1000) / 10}% confidence
                    </span>
                  )}
                </>
              ),
            ],
            ["Author", culprit?.author],
            ["Committed", culprit?.date && <When time={culprit.date} />],
            [
              !regression.compiler && regression.candidates_total > 1 ? "Most likely" : "Range",
              !culprit && good && bad && (
                <OutsideLink href={regression.range_url}>
                  after <Revision name={good} />, up to <Revision name={bad} />
                </OutsideLink>
              ),
            ],
            ["File", names(explained?.blamed_files)],
            ["Function", names(explained?.blamed_functions)],
            ["Pass", names(explained && [explained.pass])],
            ["Note", regression.note],
          ]}
        />
        {regression.reproduce && (
          <div>
            <h3>To reproduce</h3>
            <Command text={regression.reproduce} />
          </div>
        )}
      </div>
    </Card>
  );
}

function Search({ regression }: Props) {
  const { bisections, culprit, candidates, kind, improvement, compiler } = regression;
  if (kind === "drift" || improvement || (culprit && bisections.length === 0)) return null;
  // The first search does the work, and those of other tests mostly confirm it.
  const found = bisections.filter(({ probes }) =>
    probes.some(({ revision, side }) => revision === culprit?.revision && side === "bad"),
  );
  const main = bisections.find(({ running }) => running) ?? found[0] ?? bisections.at(-1);
  const others = bisections.filter((one) => one !== main);
  const ask = !culprit && !regression.bisecting && (
    <RequestButton regression={regression} action="bisect" label="Request a bisection" />
  );
  return (
    <Card title="Bisection" aside={ask}>
      {bisections.length === 0 && (
        <p class="body muted">
          It has not been bisected.{" "}
          {!compiler && (
            <>
              That takes a job that runs the same tests, and names this machine in its{" "}
              <code>machines</code>.
            </>
          )}
        </p>
      )}
      {main && <BisectionView bisection={main} culprit={culprit?.revision} />}
      {others.map((one) => (
        <details key={one.id} class="fold">
          <summary>
            Also bisected: {one.test}{" "}
            <span class="muted">
              {one.metric} in {one.job}
            </span>
          </summary>
          <BisectionView bisection={one} culprit={culprit?.revision} />
        </details>
      ))}
      {!culprit && candidates.length > 0 && (
        <details class="fold" open={candidates.length <= 10}>
          <summary>
            It may have begun at{" "}
            {regression.candidates_total === 1
              ? "this revision"
              : `any of ${regression.candidates_total} revisions`}
          </summary>
          <Commits commits={candidates} total={regression.candidates_total} />
        </details>
      )}
    </Card>
  );
}

function Explanations({ regression }: Props) {
  const { explanations, culprit, worst } = regression;
  if (explanations.length === 0 && (!culprit || worst?.test === "(build)")) return null;
  const ask = (
    <RequestButton
      regression={regression}
      action="explain"
      label={explanations.length > 0 ? "Explain again" : "Explain"}
    />
  );
  return (
    <Card title="File, function and pass" aside={ask}>
      {explanations.length === 0 && (
        <p class="body muted">
          It has not been narrowed down. <code>nightjar explain {regression.id}</code> does that.
        </p>
      )}
      {explanations.map((one, i) => (
        <ExplanationView key={i} explanation={one} />
      ))}
    </Card>
  );
}

export function RegressionView({
  regression,
  offset = 0,
  limit = 0,
}: Props & { offset?: number; limit?: number }) {
  return (
    <>
      <Head regression={regression} />
      <RequestNotice regression={regression} />
      <div class="columns">
        <Summary regression={regression} />
        <HistoryCard regression={regression} />
      </div>
      <RevertCard regression={regression} />
      <Changes regression={regression} offset={offset} limit={limit} />
      <Search regression={regression} />
      <Explanations regression={regression} />
      <TriageRecord regression={regression} />
    </>
  );
}
