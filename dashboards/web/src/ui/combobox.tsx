// Choosing one of more things than a menu could hold: the server finds them as one types.
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { useApi } from "../api/client";
import { grouped } from "../format";
import { Field, useSettled } from "./controls";

export interface Option {
  value: string;
  label: string;
  hint?: string | null;
}

interface Props<T> {
  label: string;
  /** What the box shows while nobody types in it. */
  shown?: string;
  placeholder: string;
  /** A paged route that takes `q`. */
  route: string;
  options: (reply: T, typed: string) => Option[];
  onPick: (value: string) => void;
}

const limit = 30;

export function Combobox<T extends { total: number }>(props: Props<T>) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const [active, setActive] = useState(0);
  const [entered, setEntered] = useState(false);
  const open = typed !== undefined;
  const q = useSettled(typed ?? "");
  const reply = useApi<T>(open ? props.route : null, { q, limit });
  const options = reply.data ? props.options(reply.data, q) : [];
  const current = q === typed && !reply.loading;

  function edit(text: string | undefined) {
    setTyped(text);
    setActive(0);
    setEntered(false);
  }
  function pick(option: Option | undefined) {
    if (!option) return setEntered(false);
    edit(undefined);
    props.onPick(option.value);
  }
  // Enter waits for the options that go with what has been typed.
  useLayoutEffect(() => {
    if (entered && current) pick(options[active]);
  });
  useLayoutEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") edit(undefined);
    else if (event.key === "Enter") setEntered(open);
    else if (event.key === "ArrowUp") setActive(Math.max(0, active - 1));
    else if (event.key !== "ArrowDown") return;
    else if (open) setActive(Math.max(0, Math.min(options.length - 1, active + 1)));
    else edit("");
    event.preventDefault();
  }

  const more = (reply.data?.total ?? 0) - limit;
  const remark = reply.error
    ? `Cannot list them: ${reply.error.message}.`
    : !reply.data
      ? "Loading…"
      : options.length === 0
        ? "Nothing matches. Try a shorter text."
        : more > 0 && `${grouped(more)} more; type to narrow them.`;
  return (
    <div class="combobox">
      <Field label={props.label}>
        <input
          type="text"
          role="combobox"
          autocomplete="off"
          spellcheck={false}
          aria-expanded={open}
          aria-controls={id}
          aria-activedescendant={open && options[active] ? `${id}-${active}` : undefined}
          placeholder={props.placeholder}
          value={typed ?? props.shown ?? ""}
          onFocus={(event) => event.currentTarget.select()}
          onClick={() => open || edit("")}
          onInput={(event) => edit(event.currentTarget.value)}
          onBlur={() => edit(undefined)}
          onKeyDown={onKeyDown}
        />
      </Field>
      {open && (
        <div
          class="options"
          id={id}
          role="listbox"
          tabIndex={-1}
          aria-label={props.label}
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((option, i) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the keys are the input's
            <div
              key={option.value}
              id={`${id}-${i}`}
              role="option"
              tabIndex={-1}
              aria-selected={i === active}
              onClick={() => pick(option)}
            >
              {option.label} <span class="muted">{option.hint}</span>
            </div>
          ))}
          {remark && <p class="muted">{remark}</p>}
        </div>
      )}
    </div>
  );
}
