// Where in the program a change lies: file, function, pass, and the code before and after.
import type { Explanation } from "../api/regression_types";
import { capital, shellWord, unitOf } from "../format";
import { Amounts } from "../ui/amounts";
import { Facts } from "../ui/layout";
import { Command, Log } from "../ui/text";

/** A unified diff. Each line keeps its sign. */
export function Diff({ text }: { text: string }) {
  const kinds: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard
    <pre class="log diff" tabIndex={0}>
      {text
        .trimEnd()
        .split("\n")
        .map((line, i) => (
          <span key={i} class={kinds[line.charAt(0)]}>{`${line}\n`}</span>
        ))}
    </pre>
  );
}

export function ExplanationView({ explanation }: { explanation: Explanation }) {
  const { functions, steps, unit, files, reproducer, reduced } = explanation;
  const counted = functions.some(
    ({ instructions }) => instructions.before !== null || instructions.after !== null,
  );
  const diffs = functions.filter(({ disassembly }) => disassembly?.diff);
  const telling = steps.filter(({ name, done }) => !done || name !== "disassembly");
  return (
    <div class="explanation">
      <div class="body stack">
        <p class="meta">
          <strong>{explanation.test}</strong>
          <span>{explanation.metric}</span>
          <span>{explanation.job}</span>
        </p>
        <Facts
          facts={telling.map(({ name, done, note }) => [
            capital(name),
            done ? (
              name === "reproducer" ? (
                note.replace(`${reproducer}\n`, "")
              ) : (
                note
              )
            ) : (
              <span key={name} class="muted">
                {note}
              </span>
            ),
          ])}
        />
        {reproducer && <Command text={`tar xzf ${shellWord(reproducer)}`} />}
      </div>
      {files.length > 1 && <Amounts what="File" measure={unit} unit={unitOf(unit)} rows={files} />}
      <Amounts
        what="Function"
        measure={counted ? "instructions executed" : "size"}
        unit={counted ? "" : "B"}
        rows={functions.map((one) => ({
          name: one.name,
          blamed: one.blamed,
          ...(counted ? one.instructions : one.bytes),
        }))}
      />
      <Amounts what="Pass" measure="time" unit="s" rows={explanation.pass_times} />
      {diffs.map(({ name, disassembly }, i) => (
        <details key={i} class="fold" open={i === 0}>
          <summary>
            Disassembly of <code>{name}</code>, before and after
          </summary>
          <Diff text={disassembly?.diff ?? ""} />
        </details>
      ))}
      {reduced && (
        <details class="fold">
          <summary>The reduced source</summary>
          <Log text={reduced} />
        </details>
      )}
    </div>
  );
}
