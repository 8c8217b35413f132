import type { ComponentChildren } from "preact";
import { colourOf, dashOf, type Trace } from "./traces";

export function Swatch({ number }: { number: number }) {
  return (
    <svg class="swatch" viewBox="0 0 26 8" aria-hidden="true">
      <path
        d="M0 4h26"
        stroke-dasharray={dashOf(number).join(" ")}
        style={{ stroke: `var(${colourOf(number)})` }}
      />
    </svg>
  );
}

/** What the marks in these traces mean, and then the children. */
export function Key({ traces, children }: { traces: Trace[]; children?: ComponentChildren }) {
  const lines = traces.map(({ line }) => line);
  return (
    <p class="key">
      {lines.some(({ changes }) => changes.length > 0) && (
        <span>
          <b>▲▼</b> change point
        </span>
      )}
      {lines.some(({ noise }) => noise) && (
        <span>
          <i class="band" /> noise
        </span>
      )}
      {lines.some(({ failed }) => failed.includes(true)) && (
        <span>
          <b class="bad">×</b> failed
        </span>
      )}
      {children}
    </p>
  );
}
