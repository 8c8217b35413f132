// The part of a plot that uPlot draws: axes, lines, noise bands and failures.
import uPlot from "uplot";
import { amount, day, month, short } from "../format";
import { colourOf, dashOf, type Range, type Trace } from "./traces";

export interface Drawing {
  traces: Trace[];
  range: Range;
  relative: boolean;
  log: boolean;
  height: number;
}

const variable = (name: string) =>
  getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/** Failures have no value, and sit this many pixels above the axis. */
export const failureHeight = 7;

function heightRange({ traces, log }: Drawing): Range {
  let [least, most] = [Infinity, -Infinity];
  for (const trace of traces) {
    for (const y of [...trace.y, ...trace.band.flatMap(({ low, high }) => [low, high])]) {
      if (y !== null) [least, most] = [Math.min(least, y), Math.max(most, y)];
    }
  }
  if (least > most) return [1, 2];
  if (log) {
    const margin = Math.max(1.005, (most / least) ** 0.12);
    return [least / margin, most * margin];
  }
  const margin = Math.max((most - least) * 0.12, Math.abs(most) * 0.005) || 1;
  return [least >= 0 && most > 0 ? Math.max(0, least - margin) : least - margin, most + margin];
}

/** Round values in a range: evenly spaced, or 1, 2, 5 and their like if it spans decades. */
function heightTicks([least, most]: Range, log: boolean): number[] {
  const ticks: number[] = [];
  if (log && most / least > 5) {
    const decades = Math.log10(most / least);
    for (
      let power = Math.floor(Math.log10(least));
      10 ** power <= most;
      power += Math.ceil(decades / 8)
    ) {
      for (const factor of decades > 3 ? [1] : [1, 2, 5]) ticks.push(factor * 10 ** power);
    }
  } else {
    const rough = (most - least) / 7;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    for (let i = 0; i < 8; i++) ticks.push((Math.ceil(least / step) + i) * step);
  }
  return ticks.filter((tick) => tick >= least && tick <= most);
}

function heightLabel(value: number, { relative, traces }: Drawing): string {
  if (!relative) return amount(value, traces[0]?.line.metric.unit, 5);
  const change = Number(((value - 1) * 100).toFixed(3));
  return `${change > 0 ? "+" : change < 0 ? "−" : ""}${Math.abs(change)}%`;
}

function drawBands(plot: uPlot, traces: Trace[]) {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  ctx.globalAlpha = traces.length > 4 ? 0.07 : 0.13;
  for (const trace of traces) {
    const { band } = trace;
    const lineTo = (x: number, y: number) =>
      ctx.lineTo(plot.valToPos(x, "x", true), plot.valToPos(y, "y", true));
    ctx.beginPath();
    for (const { x, high } of band) lineTo(x, high);
    for (const { x, low } of [...band].reverse()) lineTo(x, low);
    ctx.fillStyle = variable(colourOf(trace.number));
    ctx.fill();
  }
  ctx.restore();
}

function drawFailures(plot: uPlot, traces: Trace[]) {
  const { ctx, bbox } = plot;
  const arm = 3.5 * uPlot.pxRatio;
  const y = bbox.top + bbox.height - failureHeight * uPlot.pxRatio;
  ctx.save();
  ctx.setLineDash([]);
  ctx.lineWidth = 1.8 * uPlot.pxRatio;
  ctx.strokeStyle = variable("--bad");
  ctx.beginPath();
  for (const { line } of traces) {
    for (const place of line.x.filter((_, i) => line.failed[i])) {
      const x = plot.valToPos(place, "x", true);
      for (const slope of [arm, -arm]) {
        ctx.moveTo(x - arm, y - slope);
        ctx.lineTo(x + arm, y + slope);
      }
    }
  }
  ctx.stroke();
  ctx.restore();
}

export function createPlot(
  parent: HTMLElement,
  drawing: Drawing,
  onDraw: () => void,
  onSelect?: (range: Range) => void,
): uPlot {
  const { traces, range, log } = drawing;
  const orders = new Map(
    traces.flatMap(({ line }) => line.x.map((x, i) => [x, line.order[i] ?? ""] as const)),
  );
  const times = new Map(
    traces.flatMap(({ line }) => line.x.map((x, i) => [x, line.time[i] ?? ""] as const)),
  );
  const places = [...orders.keys()].sort((a, b) => a - b);
  const columns = traces.map(({ line, y }) => {
    const heights = new Map(line.x.map((x, i) => [x, y[i]]));
    return places.map((x) => heights.get(x));
  });
  const orderLabel = (x: number) => short(orders.get(x) ?? "").slice(0, 16);
  const labelWidth = 30 + 7 * places.reduce((most, x) => Math.max(most, orderLabel(x).length), 6);
  const margin = Math.max((range[1] - range[0]) * 0.012, range[0] === range[1] ? 1 : 0);
  const heights = heightRange(drawing);
  const ticks = heightTicks(heights, log);
  const labels = ticks.map((tick) => heightLabel(tick, drawing));
  const axis = {
    stroke: variable("--muted"),
    font: `11px ${variable("--sans")}`,
    ticks: { show: false },
  };

  /** A day, or in a long history a month, is named under the first of its orders that has a label. */
  function orderLabels(xs: number[]): string[] {
    const moments = xs.map((x) => times.get(x) ?? "");
    const span = Date.parse(moments.at(-1) ?? "") - Date.parse(moments[0] ?? "");
    const days = moments.map(span > 300 * 24 * 3600_000 ? month : day);
    return xs.map((x, i) => `${orderLabel(x)}\n${days[i] === days[i - 1] ? "" : days[i]}`);
  }

  /** Orders whose labels fit side by side, counted from the newest. */
  function orderTicks(plot: uPlot): number[] {
    const perPixel = (range[1] - range[0] + 2 * margin) / Math.max(1, plot.width - 100);
    const chosen: number[] = [];
    for (const x of [...places].reverse())
      if ((chosen[0] ?? Infinity) - x >= labelWidth * perPixel) chosen.unshift(x);
    return chosen;
  }

  const options: uPlot.Options = {
    width: parent.clientWidth,
    height: drawing.height,
    padding: [24, Math.max(12, labelWidth / 2 - 15), 0, 0],
    legend: { show: false },
    cursor: {
      x: false,
      y: false,
      points: { show: false },
      drag: { x: !!onSelect, setScale: false, dist: 8 },
      bind: { dblclick: () => null },
    },
    scales: {
      x: { time: false, range: () => [range[0] - margin, range[1] + margin] },
      y: { distr: log ? 3 : 1, range: () => heights },
    },
    axes: [
      {
        ...axis,
        size: 42,
        grid: { show: false },
        splits: orderTicks,
        values: (_, xs) => orderLabels(xs),
      },
      {
        ...axis,
        size: Math.max(64, 14 + 6.5 * Math.max(...labels.map((label) => label.length))),
        grid: { stroke: variable("--line"), width: 1 },
        splits: () => ticks,
        filter: (_, splits) => splits,
        values: () => labels,
      },
    ],
    series: [
      {},
      ...traces.map(({ line, number }) => ({
        stroke: variable(colourOf(number)),
        width: line.x.length > 200 ? 1.25 : 1.75,
        dash: dashOf(number).map((length) => length * uPlot.pxRatio),
        points: {
          show: line.x.length * 9 < parent.clientWidth,
          size: 5,
          fill: variable(colourOf(number)),
        },
      })),
    ],
    hooks: {
      drawAxes: [(plot) => drawBands(plot, traces)],
      draw: [(plot) => drawFailures(plot, traces), onDraw],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          if (width === 0) return;
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
          const from = Math.max(range[0], Math.floor(plot.posToVal(left, "x")));
          const to = Math.min(range[1], Math.ceil(plot.posToVal(left + width, "x")));
          if (from < to) onSelect?.([from, to]);
        },
      ],
    },
  };
  return new uPlot(options, [places, ...columns], parent);
}
