// A plot that can be pointed at, picked from and zoomed, by mouse, touch or keyboard.
//
// Whatever has text or takes the focus is HTML on top of the canvas. The plot never zooms itself:
// it asks its owner, who gets the finer points from the server.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { amount, moment, percent } from "../format";
import { to } from "../links";
import { Link } from "../ui/link";
import { Revision } from "../ui/text";
import { useTheme } from "../ui/theme";
import { createPlot, type Drawing, failureHeight } from "./canvas";
import { Swatch } from "./legend";
import { nearestIndex, type Point, type Range } from "./traces";

interface Props extends Drawing {
  label: string;
  picked?: Point;
  onPick?: (point: Point | undefined) => void;
  /** Null asks for the whole. */
  onRange?: (range: Range | null) => void;
  onZoom?: (factor: number, centre?: number) => void;
}

const areaOf = ({ over }: uPlot) => ({
  left: over.offsetLeft,
  top: over.offsetTop,
  width: over.offsetWidth,
  height: over.offsetHeight,
});

/** In pixels from the corner of the area within the axes. */
function placeOf(plot: uPlot, { trace, index }: Point) {
  const y = trace.y[index];
  return {
    x: plot.valToPos(trace.line.x[index] ?? 0, "x"),
    y: y == null ? plot.over.offsetHeight - failureHeight : plot.valToPos(y, "y"),
  };
}

const pixels = ({ x, y }: { x: number; y: number }) => ({ left: `${x}px`, top: `${y}px` });

function Tooltip({ point: { trace, index } }: { point: Point }) {
  const { line } = trace;
  const { unit } = line.metric;
  const [value, before, low, high] = [
    line.value[index],
    line.value[index - 1],
    line.low[index],
    line.high[index],
  ];
  return (
    <>
      <div>
        <Swatch number={trace.number} /> {trace.label}
      </div>
      <div>
        <strong>{line.failed[index] ? "failed" : amount(value, unit)}</strong>{" "}
        {value != null && !!before && !line.failed[index] && !line.failed[index - 1] && (
          <span class="muted">{percent(value / before - 1)} from the point before</span>
        )}
      </div>
      {low !== high && (
        <div class="muted">
          samples from {amount(low, unit)} to {amount(high, unit)}
        </div>
      )}
      <div class="subject">
        <Revision name={line.order[index] ?? ""} /> {line.subject[index]}
      </div>
      <div class="muted">{moment(line.time[index] ?? "")}</div>
    </>
  );
}

/** The change points, largest first. One that would cover a larger one shows on zooming in. */
function ChangeMarks({ plot, traces, range }: { plot: uPlot } & Pick<Drawing, "traces" | "range">) {
  const marks = traces
    .flatMap((trace) =>
      trace.line.changes.map((change) => ({
        trace,
        ...change,
        left: plot.valToPos(change.x, "x"),
      })),
    )
    .filter(({ x }) => x >= range[0] && x <= range[1])
    .sort((a, b) => Math.abs(b.change ?? 1e9) - Math.abs(a.change ?? 1e9));
  const several = traces.length > 1;
  const labelled: typeof marks = [];
  for (const mark of marks)
    if (labelled.every(({ left }) => Math.abs(left - mark.left) > (several ? 96 : 64)))
      labelled.push(mark);
  return (
    <>
      {[...new Set(marks.map(({ left }) => left))].map((left) => (
        <span key={left} class="change-line" style={{ left: `${left}px` }} />
      ))}
      {labelled.map(({ trace, x, left, change, regression, order }) => {
        const worse = change === null || change > 0 !== trace.line.metric.bigger_is_better;
        const text = change === null ? "× fails" : `${change > 0 ? "▲" : "▼"} ${percent(change)}`;
        return (
          <span key={x} class="change-mark" style={{ left: `${left}px` }}>
            <Link
              to={regression !== null && to.regression(regression)}
              class={worse ? "bad" : "good"}
              title={`${trace.label} got ${worse ? "worse" : "better"} at ${order}`}
            >
              {several && <Swatch number={trace.number} />}
              {text}
            </Link>
          </span>
        );
      })}
    </>
  );
}

export function Plot(props: Props) {
  const {
    traces,
    range: [from, until],
    relative,
    log,
    height,
    picked,
    onPick,
    onRange,
    onZoom,
  } = props;
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const pressedAt = useRef(0);
  const [drawn, setDrawn] = useState<{ plot: uPlot }>();
  const [pointed, setPointed] = useState<{ number: number; x: number }>();
  const theme = useTheme();

  // biome-ignore lint/correctness/useExhaustiveDependencies: the canvas holds the theme's colours
  useLayoutEffect(() => {
    const element = parent.current;
    if (!element) return;
    const select = latest.current.onRange && ((range: Range) => latest.current.onRange?.(range));
    const plot = createPlot(
      element,
      { traces, range: [from, until], relative, log, height },
      () => setDrawn({ plot }),
      select,
    );
    const observer = new ResizeObserver(() => {
      if (element.clientWidth !== plot.width) plot.setSize({ width: element.clientWidth, height });
    });
    observer.observe(element);
    const redraw = () => plot.redraw(false);
    document.fonts.addEventListener("loadingdone", redraw);
    return () => {
      document.fonts.removeEventListener("loadingdone", redraw);
      observer.disconnect();
      plot.destroy();
      setDrawn(undefined);
    };
  }, [traces, from, until, relative, log, height, theme]);

  const plot = drawn?.plot;
  const filled = traces.filter(({ line }) => line.x.length > 0);
  const pointedTrace = filled.find(({ number }) => number === pointed?.number);
  const point = pointed &&
    pointedTrace && { trace: pointedTrace, index: nearestIndex(pointedTrace.line.x, pointed.x) };
  const pointAt = (target: Point | undefined) =>
    setPointed(
      target && { number: target.trace.number, x: target.trace.line.x[target.index] ?? 0 },
    );

  function pointUnder(event: MouseEvent): Point | undefined {
    if (!plot || (event.target as Element).closest("a")) return undefined;
    const box = plot.over.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const distance = (candidate: Point) => {
      const place = placeOf(plot, candidate);
      return Math.hypot(place.x - x, place.y - y);
    };
    return filled
      .map((trace) => ({ trace, index: nearestIndex(trace.line.x, plot.posToVal(x, "x")) }))
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  function onClick(event: MouseEvent) {
    const target = Math.abs(event.clientX - pressedAt.current) < 8 ? pointUnder(event) : undefined;
    pointAt(target);
    if (target) onPick?.(target);
  }

  function onKeyDown(event: KeyboardEvent) {
    const trace = point?.trace ?? filled[0];
    if (
      !trace ||
      event.target !== event.currentTarget ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey
    )
      return;
    const last = trace.line.x.length - 1;
    const moveTo = (index: number) => pointAt({ trace, index: Math.max(0, Math.min(last, index)) });
    const step = (by: number) =>
      moveTo(point ? point.index + by * (event.shiftKey ? 10 : 1) : last);
    const turn = (by: number) =>
      setPointed({
        number: filled.at((filled.indexOf(trace) + by) % filled.length)?.number ?? 0,
        x: pointed?.x ?? until,
      });
    const actions: Record<string, () => void> = {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      ArrowUp: () => turn(-1),
      ArrowDown: () => turn(1),
      Home: () => moveTo(0),
      End: () => moveTo(last),
      Enter: () => point && onPick?.(point),
      Escape: () => (picked ? onPick?.(undefined) : pointAt(undefined)),
      "+": () => onZoom?.(0.5, pointed?.x),
      "=": () => onZoom?.(0.5, pointed?.x),
      "-": () => onZoom?.(2, pointed?.x),
      "0": () => onRange?.(null),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  }

  const area = plot && areaOf(plot);
  const place = plot && point && placeOf(plot, point);
  const corner =
    area && place
      ? `${place.x > area.width / 2 ? "left" : "right"} ${place.y > area.height / 2 ? "above" : "below"}`
      : "unseen";
  return (
    <div
      class="plot"
      role="application"
      aria-label={`${props.label}. The arrow keys go through its points.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
      tabIndex={0}
      onPointerDown={(event) => {
        pressedAt.current = event.clientX;
      }}
      onPointerMove={(event) =>
        pointAt(event.buttons && event.pointerType === "mouse" ? undefined : pointUnder(event))
      }
      onPointerLeave={(event) => event.pointerType === "mouse" && pointAt(undefined)}
      onBlur={() => pointAt(undefined)}
      onClick={onClick}
      onKeyDown={onKeyDown}
    >
      <div ref={parent} style={{ height: `${height}px` }} />
      {plot && area && (
        <div
          class="overlay"
          style={{
            ...pixels({ x: area.left, y: area.top }),
            width: `${area.width}px`,
            height: `${area.height}px`,
          }}
        >
          <ChangeMarks plot={plot} traces={traces} range={[from, until]} />
          {picked && traces.includes(picked.trace) && (
            <span class="dot picked" style={pixels(placeOf(plot, picked))} />
          )}
          {place && <span class="dot" style={pixels(place)} />}
          <div
            class={`tooltip ${corner}`}
            role="status"
            style={place && { "--x": `${place.x}px`, "--y": `${place.y}px` }}
          >
            {point && <Tooltip point={point} />}
          </div>
        </div>
      )}
    </div>
  );
}
