// Controls. Most of them read and write one key of the URL's query.
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { grouped } from "../format";
import { amend, here, useQuery, wholeNumber } from "../location";
import { Icon } from "./icon";
import { Link } from "./link";

export type Choice = [value: string, label: string];

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the child is the control
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface SelectProps {
  label: string;
  value: string;
  choices: Choice[];
  onChange: (value: string) => void;
}

export function Select({ label, value, choices, onChange }: SelectProps) {
  return (
    <Field label={label}>
      <select
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {choices.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** A few views side by side. The value "" is the default. */
export function Switch({
  label,
  name,
  choices,
}: {
  label: string;
  name: string;
  choices: Choice[];
}) {
  const current = useQuery().get(name) ?? "";
  return (
    <nav class="switch" aria-label={label}>
      {choices.map(([value, text]) => (
        <Link key={value} to={here({ [name]: value, offset: null })} current={value === current}>
          {text}
        </Link>
      ))}
    </nav>
  );
}

/** The value, once it has stood still for a moment. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 150);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** Edits the key `q`. */
export function Filter({ label, focus }: { label: string; focus?: boolean }) {
  const applied = useQuery().get("q") ?? "";
  const [typed, setTyped] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (focus) input.current?.focus();
  }, [focus]);
  useLayoutEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      amend({ q: typed, offset: null });
      setTyped(undefined);
    }, 150);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <span class="with-icon">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed ?? applied}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </span>
  );
}

/** The part of a list that the URL asks for. */
export function usePaging(limit: number, name = "offset") {
  return { offset: wholeNumber(useQuery(), name) ?? 0, limit };
}

interface PagerProps {
  total: number;
  offset: number;
  limit: number;
  name?: string;
}

export function Pager({ total, offset, limit, name = "offset" }: PagerProps) {
  if (total <= limit && offset === 0) return null;
  const end = Math.min(total, offset + limit);
  const at = (start: number) => here({ [name]: start > 0 ? start : null });
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted">
        {offset < total ? `${offset + 1}–${end}` : "None"} of {grouped(total)}
      </span>
      <Link class="button" to={offset > 0 && at(Math.min(offset, total) - limit)}>
        <Icon name="left" />
        Previous
      </Link>
      <Link class="button" to={end < total && at(end)}>
        Next
        <Icon name="right" />
      </Link>
    </nav>
  );
}

interface SortProps {
  /** The key of this column, and the order in force: a key, after "-" if it descends. */
  by: string;
  sort: string;
  number?: boolean;
  class?: string;
  children: ComponentChildren;
}

export function SortHeader({ by, sort, number, class: extra = "", children }: SortProps) {
  const order = sort === by ? "ascending" : sort === `-${by}` ? "descending" : undefined;
  const descend = order ? order === "ascending" : number;
  return (
    <th class={`${number ? "number" : ""} ${extra}`} aria-sort={order}>
      <Link to={here({ sort: descend ? `-${by}` : by, offset: null, rest: null })}>
        {children}
        {order && <Icon name={order === "ascending" ? "up" : "down"} />}
      </Link>
    </th>
  );
}
