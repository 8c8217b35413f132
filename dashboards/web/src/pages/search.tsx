import type { ComponentChildren } from "preact";
import { useApi } from "../api/client";
import type { Found } from "../api/regression_types";
import { to } from "../links";
import { useQuery } from "../location";
import { RegressionRows } from "../regression/list";
import { Filter } from "../ui/controls";
import { Card, Exports, PageHead } from "../ui/layout";
import { Link } from "../ui/link";
import { describe } from "../ui/sources";
import { Empty, Loaded } from "../ui/states";
import { Revision, When } from "../ui/text";

/** The server gives this many of each kind. */
const most = 20;

function Group({
  title,
  length,
  children,
}: {
  title: string;
  length: number;
  children: ComponentChildren;
}) {
  if (length === 0) return null;
  return (
    <Card
      title={title}
      aside={
        length >= most && <span class="muted">The first {most}; add a word to narrow them</span>
      }
    >
      {children}
    </Card>
  );
}

function Results({ regressions, tests, runs, sources }: Found) {
  if (regressions.length + tests.length + runs.length + sources.length === 0) {
    return (
      <Card>
        <Empty icon="search" title="Nothing matches">
          Try a part of a test's name, the start of a hash, or one word of a subject.
        </Empty>
      </Card>
    );
  }
  return (
    <>
      <Group title="Regressions" length={regressions.length}>
        <RegressionRows regressions={regressions} />
      </Group>
      <Group title="Jobs and machines" length={sources.length}>
        <ul class="record">
          {sources.map((source) => (
            <li key={source.id}>
              <Link to={to.source(source.id)}>{source.name}</Link>
              <span class="muted">{describe(source)}</span>
            </li>
          ))}
        </ul>
      </Group>
      <Group title="Tests" length={tests.length}>
        <ul class="record">
          {tests.map(({ source, test, metric }, i) => (
            <li key={i}>
              <Link to={to.graph({ source: source.id, test, metric: metric ?? "" })}>{test}</Link>
              <span class="muted">{source.name}</span>
            </li>
          ))}
        </ul>
      </Group>
      <Group title="Runs" length={runs.length}>
        <ul class="record">
          {runs.map((run) => (
            <li key={run.id}>
              <Link to={to.run(run.id)}>
                <Revision name={run.order} /> {run.subject}
              </Link>
              <span class="muted">
                {run.source.name} · <When time={run.start} />
              </span>
            </li>
          ))}
        </ul>
      </Group>
    </>
  );
}

export function SearchPage() {
  const q = useQuery().get("q")?.trim();
  const reply = useApi<Found>(q ? "search" : null, { q });
  return (
    <>
      <PageHead title="Search">{q && <Exports route="search" query={{ q }} />}</PageHead>
      <div class="controls search">
        <Filter label="Test, hash or subject" focus />
      </div>
      {!q && (
        <Card>
          <Empty icon="search" title="What are you looking for?">
            Type a part of a test's name, the start of a hash, or words of a subject.
          </Empty>
        </Card>
      )}
      <Loaded reply={reply}>{(found) => <Results {...found} />}</Loaded>
    </>
  );
}
