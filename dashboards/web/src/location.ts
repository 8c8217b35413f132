// The URL is the state of every view: its last piece names the page, and the query holds the rest.
// No URL that we make starts with a slash, so the dashboard works under any prefix.
import { Signal, useSignal } from "./signal";

type Scalar = string | number | boolean | null | undefined;
/** A key that is null, undefined or "" is left out, and one with a list is repeated. */
export type Query = Record<string, Scalar | string[]>;

const moved = new Signal();
addEventListener("popstate", () => moved.raise());

function withQuery(path: string, query: Query, start = ""): string {
  const parameters = new URLSearchParams(start);
  for (const [key, value] of Object.entries(query)) {
    parameters.delete(key);
    if (Array.isArray(value)) for (const item of value) parameters.append(key, item);
    else if (value != null && value !== "") parameters.set(key, String(value));
  }
  const text = parameters.toString().replaceAll("%2F", "/");
  return text ? `${path}?${text}` : path;
}

export const url = (path: string, query: Query = {}) => withQuery(path, query);

/** "" for the overview. */
export const currentPage = () => location.pathname.slice(location.pathname.lastIndexOf("/") + 1);

/** This view's URL with some keys changed. */
export const here = (changes: Query) => withQuery(currentPage() || "./", changes, location.search);

export function useQuery(): URLSearchParams {
  useSignal(moved);
  return new URLSearchParams(location.search);
}

export function go(target: string) {
  const page = currentPage();
  history.pushState(null, "", target);
  if (page !== currentPage()) scrollTo(0, 0);
  moved.raise();
}

/** Changes the view without a new entry in the history, as typing in a filter should. */
export function amend(changes: Query) {
  history.replaceState(null, "", here(changes));
  moved.raise();
}

/** A whole number from the query, or undefined. */
export function wholeNumber(query: URLSearchParams, key: string): number | undefined {
  const text = query.get(key) ?? "";
  return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}
