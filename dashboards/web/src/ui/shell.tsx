// What surrounds every page: the navigation, the search box and the keyboard's shortcuts.
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { apiUrl } from "../api/client";
import { to } from "../links";
import { go, url } from "../location";
import { recall, remember } from "../preferences";
import { Dialog } from "./dialog";
import { Icon } from "./icon";
import { Facts } from "./layout";
import { Link } from "./link";
import { ThemeButton, toggleTheme } from "./theme";

/** `key` follows "g", and `also` is a page that belongs to the section. */
const sections = [
  { page: "", label: "Overview", key: "o" },
  { page: "regressions", label: "Regressions", key: "r", also: "regression" },
  { page: "graph", label: "Graphs", key: "g" },
  { page: "compare", label: "Compare", key: "c" },
  { page: "heatmap", label: "Heat map", key: "h" },
  { page: "queue", label: "Queue", key: "q", also: "bisection" },
];

function useShortcuts(showHelp: () => void) {
  // biome-ignore lint/correctness/useExhaustiveDependencies: showHelp only sets a state
  useLayoutEffect(() => {
    let previous = "";
    function onKeyDown(event: KeyboardEvent) {
      const typing = (event.target as Element).closest?.("input, select, textarea, dialog");
      if (typing || event.ctrlKey || event.metaKey || event.altKey || recall("shortcuts") === "off")
        return;
      const section = previous === "g" && sections.find(({ key }) => key === event.key);
      previous = section ? "" : event.key;
      if (section) go(section.page || to.overview);
      else if (event.key === "/")
        document.querySelector<HTMLElement>("input[type=search]")?.focus();
      else if (event.key === "t") toggleTheme();
      else if (event.key === "?") showHelp();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

function Help({ onClose }: { onClose: () => void }) {
  const keys = (text: string) => text.split(" ").map((key, i) => <kbd key={i}>{key}</kbd>);
  const row = (name: string, text: string): [string, ComponentChildren] => [name, keys(text)];
  return (
    <Dialog title="Keyboard" onClose={onClose}>
      <div class="stack">
        <Facts
          facts={[
            row("Search", "/"),
            ...sections.map(({ label, key }) => row(label, `g ${key}`)),
            row("Light or dark", "t"),
            row("Graph: point, series", "← → ↑ ↓"),
            row("Graph: pick a point", "Enter"),
            row("Graph: zoom", "+ − 0"),
            row("Heat map: move", "← → ↑ ↓"),
          ]}
        />
        <label class="check">
          <input
            type="checkbox"
            defaultChecked={recall("shortcuts") !== "off"}
            onChange={(event) => remember("shortcuts", event.currentTarget.checked ? "" : "off")}
          />
          Use the shortcuts that work on every page
        </label>
        <div class="row end">
          <button type="button" onClick={onClose}>
            Close
          </button>
        </div>
      </div>
    </Dialog>
  );
}

function SearchBox() {
  function submit(event: Event) {
    event.preventDefault();
    go(url("search", { q: String(new FormData(event.currentTarget as HTMLFormElement).get("q")) }));
  }
  return (
    <form class="with-icon" onSubmit={submit}>
      <Icon name="search" />
      <input
        type="search"
        name="q"
        aria-label="Search"
        placeholder="Search"
        title="By test, hash or subject"
      />
    </form>
  );
}

export const Brand = () => (
  <span class="brand">
    <Icon name="moon" />
    Nightjar
  </span>
);

export function Shell({ page, children }: { page: string; children: ComponentChildren }) {
  const [help, setHelp] = useState(false);
  useShortcuts(() => setHelp(true));
  const main = useRef<HTMLElement>(null);
  const shown = useRef(page);
  // On a new page, the next Tab goes to its content.
  useEffect(() => {
    if (shown.current !== page && !main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
    shown.current = page;
  }, [page]);
  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <div>
          <Link to={to.overview}>
            <Brand />
          </Link>
          <nav aria-label="Sections">
            {sections.map((section) => (
              <Link
                key={section.page}
                to={section.page || to.overview}
                current={page === section.page || page === section.also}
              >
                {section.label}
              </Link>
            ))}
          </nav>
          {page !== "search" && <SearchBox />}
          <ThemeButton />
        </div>
      </header>
      <main ref={main} class="stack" tabIndex={-1}>
        {children}
      </main>
      <footer>
        <button type="button" class="plain-link" onClick={() => setHelp(true)}>
          Keyboard
        </button>
        <a href={apiUrl("openapi.yaml")}>API</a>
        <a href="assets/licences.txt">Licences</a>
      </footer>
      {help && <Help onClose={() => setHelp(false)} />}
    </>
  );
}
