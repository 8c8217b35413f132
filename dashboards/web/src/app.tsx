// The dashboard's entry: which page a URL shows. build.mjs lists the same paths for the server.
import "./styles/index.css";
import { type ComponentChildren, type FunctionComponent, render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { to } from "./links";
import { currentPage, useQuery } from "./location";
import { BisectionPage } from "./pages/bisection";
import { ComparePage } from "./pages/compare";
import { GraphPage } from "./pages/graph";
import { HeatMapPage } from "./pages/heatmap";
import { OverviewPage } from "./pages/overview";
import { QueuePage } from "./pages/queue";
import { RegressionPage } from "./pages/regression";
import { RegressionsPage } from "./pages/regressions";
import { RunPage } from "./pages/run";
import { SearchPage } from "./pages/search";
import { SourcePage } from "./pages/source";
import { Link } from "./ui/link";
import { Shell } from "./ui/shell";
import { Empty } from "./ui/states";

const pages: Record<string, FunctionComponent> = {
  graph: GraphPage,
  compare: ComparePage,
  regressions: RegressionsPage,
  heatmap: HeatMapPage,
  queue: QueuePage,
  search: SearchPage,
};

/** These show the one thing that `id` names. */
const pagesOfOne: Record<string, FunctionComponent> = {
  regression: RegressionPage,
  source: SourcePage,
  run: RunPage,
  bisection: BisectionPage,
};

function NoId() {
  return (
    <Empty icon="unknown" title="This address lacks an id">
      Start from the <Link to={to.overview}>overview</Link>.
    </Empty>
  );
}

function Guard({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((thrown) => reportError(thrown));
  if (!error) return <>{children}</>;
  return (
    <Empty icon="warning" title="This page could not be drawn">
      Reload it, in case the server has been upgraded. If that does not help, report this address
      and: <code>{String(error)}</code>
    </Empty>
  );
}

function App() {
  const id = useQuery().get("id");
  const name = currentPage();
  const ofOne = pagesOfOne[name];
  const Page = ofOne ? (id ? ofOne : NoId) : (pages[name] ?? OverviewPage);
  return (
    <Shell page={name}>
      <Guard key={`${name} ${id}`}>
        <Page />
      </Guard>
    </Shell>
  );
}

render(<App />, document.getElementById("app") ?? document.body);
