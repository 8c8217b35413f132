// What the browser remembers between visits. Storage can be forbidden, in a sandboxed frame for
// one; a choice then lasts as long as the page.

type Key = "theme" | "token" | "name" | "shortcuts";

const unsaved = new Map<Key, string>();

export function recall(key: Key): string {
  try {
    return (
      sessionStorage.getItem(`nightjar.${key}`) ?? localStorage.getItem(`nightjar.${key}`) ?? ""
    );
  } catch {
    return unsaved.get(key) ?? "";
  }
}

/** An empty value forgets the key. */
export function remember(key: Key, value: string, until: "forever" | "tab closes" = "forever") {
  unsaved.set(key, value);
  try {
    localStorage.removeItem(`nightjar.${key}`);
    sessionStorage.removeItem(`nightjar.${key}`);
    if (value)
      (until === "forever" ? localStorage : sessionStorage).setItem(`nightjar.${key}`, value);
  } catch {
    // It stays in `unsaved`.
  }
}

/** Sets the theme that the style sheets follow: the chosen one, or else the system's. */
export function applyTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.documentElement.dataset.theme = recall("theme") || system;
}
