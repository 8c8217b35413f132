// Every write is a small form in a dialog. If the server wants a token, the form asks for it, and
// keeps what has been typed.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ApiError, post, refresh } from "../api/client";
import { capital } from "../format";
import { recall, remember } from "../preferences";
import { Field } from "./controls";
import { Dialog } from "./dialog";
import { Icon } from "./icon";

interface Props {
  /** The text of the button that opens the form. */
  label: string;
  title: string;
  route: string;
  /** `field` gives what was typed into the input of that name. */
  body: (field: (name: string) => string) => object;
  /** The route records no name. */
  anonymous?: boolean;
  disabled?: boolean;
  onDone?: () => void;
  /** What the write does, and its inputs. */
  children?: ComponentChildren;
}

function TokenFields() {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  return (
    <>
      <Field label="Token">
        <input
          ref={input}
          name="token"
          type="password"
          autocomplete="off"
          required
          pattern="\s*[ -~]+\s*"
        />
      </Field>
      <label class="check">
        <input name="keep" type="checkbox" /> Keep it in this browser
      </label>
    </>
  );
}

function Form({
  label,
  route,
  body,
  anonymous,
  onDone,
  onClose,
  children,
}: Props & { onClose: () => void }) {
  const [error, setError] = useState<ApiError>();
  const [needsToken, setNeedsToken] = useState(false);
  const [busy, setBusy] = useState(false);
  const [name] = useState(recall("name"));

  async function submit(event: Event) {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const field = (key: string) => String(form.get(key) ?? "").trim();
    if (!anonymous) remember("name", field("by"));
    if (needsToken) remember("token", field("token"), form.has("keep") ? "forever" : "tab closes");
    setBusy(true);
    try {
      await post(route, { ...body(field), ...(field("by") && { by: field("by") }) });
      refresh();
      onClose();
      onDone?.();
    } catch (thrown) {
      const refusal = thrown as ApiError;
      if (refusal.status === 401) {
        refusal.message = recall("token")
          ? refusal.message
          : "this server takes changes only with a token";
        remember("token", "");
        setNeedsToken(true);
      }
      setError(refusal);
      setBusy(false);
    }
  }

  return (
    <form class="stack" onSubmit={submit}>
      {children}
      {!anonymous && (
        <Field label="Your name (optional)">
          <input name="by" type="text" defaultValue={name} />
        </Field>
      )}
      {error && (
        <p class="notice warn" role="alert">
          <Icon name="warning" />
          <span>
            {capital(error.message)}.{" "}
            {error.status === 401 && (
              <>
                Make one on the server with <code>nightjar token add NAME</code>.
              </>
            )}
          </span>
        </p>
      )}
      {needsToken && <TokenFields />}
      <div class="row end">
        <button type="button" onClick={onClose}>
          Close
        </button>
        <button type="submit" class="primary" disabled={busy}>
          {label}
        </button>
      </div>
    </form>
  );
}

export function WriteButton(props: Props) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button type="button" disabled={props.disabled} onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {open && (
        <Dialog title={props.title} onClose={close}>
          <Form {...props} onClose={close} />
        </Dialog>
      )}
    </>
  );
}
