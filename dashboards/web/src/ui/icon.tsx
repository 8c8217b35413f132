// Line icons on a grid of 16. Each state has a shape, so that no meaning rests on colour.

const circle = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5z";

const paths = {
  pass: `${circle}M5.3 8.2l1.9 1.9 3.5-3.9`,
  fail: `${circle}M5.8 5.8l4.4 4.4m0-4.4-4.4 4.4`,
  unknown: `${circle}M6.3 6.4a1.75 1.75 0 1 1 2.6 1.5c-.6.3-.9.6-.9 1.2M8 11.2v.1`,
  clock: `${circle}M8 4.8V8l2.2 1.4`,
  none: `${circle}M5.5 8h5`,
  warning: "M8 2.2l6.3 11.1H1.7zM8 6.6v3M8 11.4v.1",
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8m0-8-8 8",
  revert: "M5.5 2.5l-3 3 3 3M2.5 5.5h7a4 4 0 0 1 0 8H6",
  bisect: "M2 8h3m6 0h3M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.4 10.4l3.4 3.4",
  sun: "M8 5.2a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6zM8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1.1 1.1m7.8 7.8L13 13M13 3l-1.1 1.1m-7.8 7.8L3 13",
  moon: "M13.5 9.9A5.8 5.8 0 0 1 6.1 2.5a5.8 5.8 0 1 0 7.4 7.4z",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  download: "M8 2.5v8m-3-3 3 3 3-3M3 13.5h10",
  outside: "M6.5 3.5h-3v9h9v-3M9.5 2.5h4v4m0-4L8 8",
  chart: "M2 2.5v11h12M4.5 10l3-3.5 2 2L13.5 4",
  right: "M6 3.5l4.5 4.5L6 12.5",
  left: "M10 3.5L5.5 8l4.5 4.5",
  arrow: "M3 8h10M9.5 4.5L13 8l-3.5 3.5",
  swap: "M2.5 5.5h11l-3-3M13.5 10.5h-11l3 3",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
};

export type IconName = keyof typeof paths;

/** Without a label it is decoration, and the text beside it says the same. */
export function Icon({ name, label }: { name: IconName; label?: string }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={paths[name]} />
    </svg>
  );
}
