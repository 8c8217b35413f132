// The entry of `nightjar report --html`: the overview and its regressions as one document.
import "./styles/index.css";
import { render } from "preact";
import { carryReplies } from "./api/client";
import type { Overview, Regression } from "./api/regression_types";
import { moment } from "./format";
import { OverviewView } from "./pages/overview";
import { applyTheme } from "./preferences";
import { RegressionView } from "./regression/view";
import { Brand } from "./ui/shell";
import { ThemeButton } from "./ui/theme";

interface Data {
  generated: string;
  replies: { overview: Overview } & Record<string, unknown>;
}

function Report({ generated, replies }: Data) {
  const regressions = replies.overview.regressions.flatMap(
    ({ id }) => (replies[`regressions/${id}`] as Regression | undefined) ?? [],
  );
  return (
    <>
      <header class="top report">
        <div>
          <Brand />
          <span class="muted">Report of {moment(generated)}</span>
          <ThemeButton />
        </div>
      </header>
      <main class="stack">
        <OverviewView overview={replies.overview} />
        {regressions.map((regression) => (
          <article key={regression.id} class="stack">
            <RegressionView regression={regression} />
          </article>
        ))}
      </main>
    </>
  );
}

const data: Data = JSON.parse(document.getElementById("data")?.textContent ?? "");
applyTheme();
carryReplies(data.replies);
render(<Report {...data} />, document.getElementById("app") ?? document.body);
document.getElementById("summary")?.remove();
