import { applyTheme, remember } from "../preferences";
import { Signal, useSignal } from "../signal";
import { Icon } from "./icon";

const changed = new Signal();
const system = matchMedia("(prefers-color-scheme: dark)");

function update() {
  applyTheme();
  changed.raise();
}
system.addEventListener("change", update);

export function useTheme() {
  useSignal(changed);
  return document.documentElement.dataset.theme;
}

/** Choosing the system's theme means following the system again. */
export function toggleTheme() {
  const dark = document.documentElement.dataset.theme !== "dark";
  remember("theme", dark === system.matches ? "" : dark ? "dark" : "light");
  update();
}

export function ThemeButton() {
  const dark = useTheme() === "dark";
  const label = `Switch to the ${dark ? "light" : "dark"} theme`;
  return (
    <button type="button" class="quiet" aria-label={label} title={label} onClick={toggleTheme}>
      <Icon name={dark ? "sun" : "moon"} />
    </button>
  );
}
