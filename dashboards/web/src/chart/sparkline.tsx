import type { Trend } from "../api/types";
import { percent } from "../format";

const width = 96;
const height = 28;
/** The least height in value, so that a flat series looks flat. */
const leastSpan = 0.04;

/** A geomean over the last nights, with the change from the night before. */
export function Sparkline({ trend }: { trend: Trend }) {
  const points = trend.values.flatMap((value, i) => (value === null ? [] : [{ value, i }]));
  const last = points.at(-1);
  if (!last) return <span class="muted">no data</span>;
  const values = points.map(({ value }) => value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const span = Math.max(most - least, leastSpan * most) || 1;
  const x = (i: number) =>
    width -
    3 -
    ((width - 6) * (trend.values.length - 1 - i)) / Math.max(1, trend.values.length - 1);
  const y = (value: number) => height / 2 - ((height - 6) * (value - (least + most) / 2)) / span;
  const before = values.at(-2);
  const change = before ? percent(last.value / before - 1) : "";
  return (
    <span
      class="sparkline"
      title={`Geomean of ${trend.metric}, and its change from the run before`}
    >
      <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label={`Geomean of ${trend.metric}`}>
        <polyline
          points={points
            .map(({ value, i }) => `${x(i).toFixed(1)},${y(value).toFixed(1)}`)
            .join(" ")}
        />
        <circle cx={x(last.i)} cy={y(last.value)} r="2.2" />
      </svg>
      <span>{change}</span>
    </span>
  );
}
