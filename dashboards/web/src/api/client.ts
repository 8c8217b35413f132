// Reading and writing through /api/v1.
//
// A view keeps what it shows while the next reply is on its way, and the last few replies are
// kept, so that going back paints at once. A report has no server: it carries its replies.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Query, url } from "../location";
import { recall } from "../preferences";
import { Signal, useSignal } from "../signal";

export class ApiError extends Error {
  /** The status is 0 if nothing answered. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Reply<T> {
  data?: T;
  error?: ApiError;
  /** `data`, if there is any, is that of an earlier request. */
  loading: boolean;
}

const remembered = new Map<string, unknown>();
const rememberedAtMost = 20;
const stale = new Signal();
let carried: Record<string, unknown> | undefined;

export function carryReplies(replies: Record<string, unknown>) {
  carried = replies;
}

export const inReport = () => carried !== undefined;
export const apiUrl = (route: string, query: Query = {}) => url(`api/v1/${route}`, query);
/** Makes everything on the page ask again. */
export const refresh = () => stale.raise();

async function request<T>(target: string, options: RequestInit): Promise<T> {
  const response = await fetch(target, options).catch(() => {
    throw new ApiError(0, "the server does not answer");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  const message = body?.error ?? `the reply, with status ${response.status}, is not Nightjar's`;
  throw new ApiError(response.status, String(message));
}

export function post<T>(route: string, body: object): Promise<T> {
  const token = recall("token");
  return request(apiUrl(route), {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { AuthToken: token }) },
    body: JSON.stringify(body),
  });
}

function keep(target: string, data: unknown) {
  remembered.delete(target);
  remembered.set(target, data);
  const [oldest] = remembered.keys();
  if (oldest && remembered.size > rememberedAtMost) remembered.delete(oldest);
}

/**
 * The reply of a route, or nothing while the route is null. `pause` says after how many seconds to
 * ask again, if at all. A hidden tab does not ask again until it is shown. A change of `occasion`
 * asks again at once.
 */
export function useApi<T>(
  route: string | null,
  query: Query = {},
  pause?: (data: T) => number | undefined,
  occasion = "",
): Reply<T> {
  const target = route === null || carried ? null : apiUrl(route, query);
  const [outcome, setOutcome] = useState<{ target: string; data?: T; error?: ApiError }>();
  const latestPause = useRef(pause);
  latestPause.current = pause;
  const generation = useSignal(stale);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the last two only make it ask again
  useLayoutEffect(() => {
    if (target === null) return;
    const abort = new AbortController();
    const { signal } = abort;
    let timer: number | undefined;
    let data: T | undefined;
    const askWhenSeen = () =>
      document.hidden
        ? document.addEventListener("visibilitychange", ask, { once: true, signal })
        : ask();
    async function ask() {
      if (target === null) return;
      let error: ApiError | undefined;
      try {
        data = await request<T>(target, { signal });
        keep(target, data);
      } catch (thrown) {
        error = thrown as ApiError;
        data = remembered.get(target) as T | undefined;
      }
      if (signal.aborted) return;
      setOutcome({ target, data, error });
      const seconds = data && latestPause.current?.(data);
      if (seconds) timer = window.setTimeout(askWhenSeen, seconds * 1000);
    }
    ask();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [target, generation, occasion]);

  if (carried && route !== null) return { data: carried[route] as T | undefined, loading: false };
  if (target === null) return { loading: false };
  if (outcome?.target === target)
    return { data: outcome.data, error: outcome.error, loading: false };
  const known = remembered.get(target) as T | undefined;
  return { data: known ?? outcome?.data, loading: known === undefined };
}
