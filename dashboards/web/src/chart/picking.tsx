// Two clicks on a plot lead to the comparison of those runs.
import { useState } from "preact/hooks";
import { to } from "../links";
import { go } from "../location";
import { Icon } from "../ui/icon";
import { Link } from "../ui/link";
import { Revision } from "../ui/text";
import type { Point, Trace } from "./traces";

const runOf = ({ trace, index }: Point) => trace.line.run[index] ?? "";
const placeOf = ({ trace, index }: Point) => trace.line.x[index] ?? 0;

export function usePicking(traces: Trace[]) {
  // The pick is kept by its run, so it outlasts a zoom that takes it out of view.
  const [first, setFirst] = useState<Point>();
  const trace = traces.find(({ label }) => label === first?.trace.label);
  const index = first && trace ? trace.line.run.indexOf(runOf(first)) : -1;
  const picked = trace && first && (index < 0 ? first : { trace, index });

  function onPick(point: Point | undefined) {
    if (!picked || !point) return setFirst(point);
    if (runOf(point) === runOf(picked)) return setFirst(undefined);
    const [before, after] = placeOf(point) < placeOf(picked) ? [point, picked] : [picked, point];
    go(to.compare(runOf(before), runOf(after), after.trace.line.metric.name));
  }

  const prompt = picked && (
    <p class="notice info" role="status">
      <Icon name="bisect" />
      <span>
        Pick a second point to compare it with{" "}
        <Revision name={picked.trace.line.order[picked.index] ?? ""} />, or{" "}
        <Link to={to.run(runOf(picked))}>open this run</Link>.
      </span>
      <button type="button" onClick={() => setFirst(undefined)}>
        Cancel
      </button>
    </p>
  );
  return { picked, onPick, prompt };
}
