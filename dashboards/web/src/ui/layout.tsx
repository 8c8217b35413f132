// The frames that every page is made of.
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { apiUrl, inReport } from "../api/client";
import type { Query } from "../location";
import { Icon } from "./icon";

export function useTitle(title: string) {
  useLayoutEffect(() => {
    if (!inReport()) document.title = `${title} · Nightjar`;
  }, [title]);
}

/** Links to the data of a view. */
export function Exports({ route, query = {} }: { route: string; query?: Query }) {
  if (inReport()) return null;
  const whole = { ...query, offset: null, limit: null };
  return (
    <span class="exports">
      <Icon name="download" />
      <a href={apiUrl(route, { ...whole, format: "csv" })}>CSV</a>
      <a href={apiUrl(route, query)}>JSON</a>
    </span>
  );
}

interface HeadProps {
  title: string;
  lead?: ComponentChildren;
  /** Shown beside the title. */
  children?: ComponentChildren;
}

export function PageHead({ title, lead, children }: HeadProps) {
  useTitle(title);
  return (
    <header class="page-head">
      <div>
        <h1>{title}</h1>
        {lead && <p class="muted">{lead}</p>}
      </div>
      <div class="row">{children}</div>
    </header>
  );
}

interface CardProps {
  title?: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, aside, children }: CardProps) {
  return (
    <section class="card" aria-label={title}>
      {(title || aside) && (
        <header>
          {title && <h2>{title}</h2>}
          {aside && <div class="row">{aside}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

/** A table that scrolls sideways by itself where the page is too narrow for it. */
export function Table({ class: kind, children }: { class?: string; children: ComponentChildren }) {
  return (
    <div class="scroll">
      <table class={kind}>{children}</table>
    </div>
  );
}

/** Names and values. Those without a value are left out. */
export function Facts({ facts }: { facts: [string, ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
