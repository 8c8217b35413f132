// Choosing among jobs and machines, and among their runs.
import type { ComponentChildren } from "preact";
import { type Reply, useApi } from "../api/client";
import type { RunList, RunRef, Source, SourceDetail } from "../api/types";
import { byKind, day, short } from "../format";
import { Combobox } from "./combobox";
import { type Choice, Select } from "./controls";
import { Loaded, NoResultsYet } from "./states";

export type Sources = [Source, ...Source[]];

/** The nightly's jobs come first, since pages open on the first source. */
export function useSources(): Reply<Source[]> {
  const reply = useApi<{ sources: Source[] }>("sources");
  const from = (origin: string) =>
    reply.data?.sources.filter((source) => source.origin === origin) ?? [];
  return { ...reply, data: reply.data && [...from("nightly"), ...from("imported")] };
}

/** Shows its children once the sources are known, and if there are any. */
export function WithSources({ children }: { children: (sources: Sources) => ComponentChildren }) {
  return (
    <Loaded reply={useSources()}>
      {([first, ...rest]) =>
        first ? (
          children([first, ...rest])
        ) : (
          <div class="card">
            <NoResultsYet />
          </div>
        )
      }
    </Loaded>
  );
}

export const describe = (source: Source) =>
  source.origin === "imported"
    ? `imported · ${source.group}`
    : [source.group, source.target, source.machine].filter(Boolean).join(" · ");

/** Names need not be unique: a job may have run on two machines. */
export function sourceChoices(sources: Source[]): Choice[] {
  return sources.map((source) => {
    const twin = sources.some((other) => other !== source && other.name === source.name);
    return [source.id, twin ? `${source.name} (${describe(source)}, ${source.id})` : source.name];
  });
}

export function SourceSelect(props: {
  label?: string;
  sources: Source[];
  value: string;
  onChange: (id: string) => void;
}) {
  return (
    <Select
      label={props.label ?? "Job or machine"}
      value={props.value}
      choices={sourceChoices(props.sources)}
      onChange={props.onChange}
    />
  );
}

interface RunPickerProps {
  label: string;
  source: string;
  run: Pick<RunRef, "order"> | undefined;
  /** Which of the two `onPick` gets. */
  by: "id" | "order";
  onPick: (value: string) => void;
}

export function RunPicker({ label, source, run, by, onPick }: RunPickerProps) {
  return (
    <Combobox<RunList>
      key={source}
      label={label}
      shown={run && short(run.order)}
      placeholder="Hash or subject"
      route={`sources/${encodeURIComponent(source)}/runs`}
      options={({ runs }) =>
        runs.map((one) => ({
          value: one[by],
          label: short(one.order),
          hint: one.subject ?? day(one.start),
        }))
      }
      onPick={onPick}
    />
  );
}

interface TestPickerProps {
  label: string;
  source: string;
  shown?: string;
  /** Offers the geomean too, as the test "". */
  geomean?: boolean;
  onPick: (test: string) => void;
}

export function TestPicker({ label, source, shown, geomean, onPick }: TestPickerProps) {
  return (
    <Combobox<{ total: number; tests: string[] }>
      key={source}
      label={label}
      shown={shown}
      placeholder="Name of a test"
      route={`sources/${encodeURIComponent(source)}/tests`}
      options={({ tests }, typed) => [
        ...(geomean && (typed === "" || typed.startsWith("geom"))
          ? [{ value: "", label: "Geomean", hint: "of all tests" }]
          : []),
        ...tests.map((test) => ({ value: test, label: test })),
      ]}
      onPick={onPick}
    />
  );
}

/** The names of a source's numeric metrics, those with recent values first. */
export function useMetrics(source: string): string[] {
  const { data } = useApi<SourceDetail>(`sources/${encodeURIComponent(source)}`, { last: 1 });
  const numeric = data?.metrics.filter(({ type }) => type === "Real") ?? [];
  const names = byKind(numeric).map(({ name }) => name);
  const isRecent = (name: string) => data?.recent_metrics.includes(name);
  return [...names.filter(isRecent), ...names.filter((name) => !isRecent(name))];
}
