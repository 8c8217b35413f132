// Small pieces of text that mean the same on every page.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { inReport } from "../api/client";
import type { Commit } from "../api/types";
import { ago, amount, moment, percent, short } from "../format";
import { Icon, type IconName } from "./icon";
import { OutsideLink } from "./link";

export type Tone = "good" | "bad" | "warn" | "info" | "plain";

export function Badge({
  tone = "plain",
  icon,
  children,
}: {
  tone?: Tone;
  icon?: IconName;
  children: ComponentChildren;
}) {
  return (
    <span class={`badge ${tone}`}>
      {icon && <Icon name={icon} />}
      {children}
    </span>
  );
}

export function Status({ status }: { status: string | null }) {
  if (status === null) return <span class="muted">not run</span>;
  const passed = status === "pass";
  return (
    <span class={`state ${passed ? "good" : "bad"}`}>
      <Icon name={passed ? "pass" : "fail"} />
      {status}
    </span>
  );
}

/** A change in percent. `worse` is left out for one that is within the noise. */
export function Delta({ change, worse }: { change: number | null; worse?: boolean }) {
  if (worse === undefined || change === null)
    return <span class="delta muted">{percent(change)}</span>;
  return (
    <span class={`delta ${worse ? "bad" : "good"}`} title={worse ? "worse" : "better"}>
      {percent(change)}
      <Icon name={worse ? "warning" : "check"} label={worse ? "worse" : "better"} />
    </span>
  );
}

type Side = number | string | null;

export function Step({ before, after, unit }: { before: Side; after: Side; unit?: string }) {
  return (
    <span class="step">
      {amount(before, unit)}
      <Icon name="arrow" label="to" />
      {amount(after, unit)}
    </span>
  );
}

export const Revision = ({ name }: { name: string }) => (
  <code class="revision" title={name}>
    {short(name)}
  </code>
);

export const CommitLink = ({ commit }: { commit: Commit }) => (
  <OutsideLink href={commit.url}>
    <Revision name={commit.revision} />
  </OutsideLink>
);

/** A report is read long after it was written, so it gives dates. */
export function When({ time }: { time: string | null }) {
  if (!time) return null;
  return (
    <time dateTime={time} title={moment(time)}>
      {inReport() ? moment(time) : ago(time)}
    </time>
  );
}

export function Log({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard
    <pre class="log" tabIndex={0}>
      {text}
    </pre>
  );
}

/** Why a test failed. More than one line is folded. */
export function Detail({ text }: { text: string | null }) {
  if (!text) return null;
  const [first, ...rest] = text.trim().split("\n");
  if (rest.length === 0) return <p class="detail">{first}</p>;
  return (
    <details class="inline">
      <summary>{first}</summary>
      <Log text={text} />
    </details>
  );
}

/** A shell command to copy. Plain HTTP has no clipboard, so there it is selected and copied. */
export function Command({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), 1500) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  async function copy(button: Element) {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      getSelection()?.selectAllChildren(button.previousElementSibling ?? button);
      setCopied(document.execCommand("copy"));
    }
  }
  return (
    <div class="command">
      <code>{text}</code>
      <button
        type="button"
        class="quiet"
        aria-label={copied ? "Copied" : "Copy the command"}
        onClick={(event) => copy(event.currentTarget)}
      >
        <Icon name={copied ? "check" : "copy"} />
      </button>
    </div>
  );
}
