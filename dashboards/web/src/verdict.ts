// The overview's heading: the state of everything in a few words.
import type { Brief, Overview } from "./api/regression_types";
import { count } from "./format";
import type { IconName } from "./ui/icon";
import type { Tone } from "./ui/text";

/** "3 jobs are running now", or nothing if the test holds for none. */
function some<T>(list: T[], test: (item: T) => unknown, one: string, many: string): string[] {
  const n = list.filter(test).length;
  return n > 0 ? [count(n, one, many)] : [];
}

interface Verdict {
  tone: Tone;
  icon: IconName;
  title: string;
  remarks: string[];
}

/** Green takes more than the lack of regressions: a night that did not run has shown nothing. */
export function verdictOf({
  sources: all,
  regressions,
  regressions_total: total,
  now,
}: Overview): Verdict {
  const sources = all.filter(({ retired }) => !retired);
  const confirmed = regressions.some(({ state }) => state === "open");
  const broken = some(
    sources,
    (s) => s.build_failed,
    "job's compiler does not build",
    "jobs' compilers do not build",
  );
  const late = [
    ...some(sources, (s) => s.error, "job could not finish", "jobs could not finish"),
    ...some(
      sources,
      (s) => !s.last && !s.running && !s.error,
      "job or machine has had no night",
      "jobs or machines have had no night",
    ),
    ...some(sources, (s) => s.overdue, "job or machine is overdue", "jobs or machines are overdue"),
  ];
  const running = some(sources, (s) => s.running, "job is running now", "jobs are running now");
  const failing = sources.reduce((sum, { last }) => sum + (last?.failures ?? 0), 0);
  // The reply has only the worst regressions.
  const among = (test: (one: Brief) => unknown, one: string, many: string) =>
    some(regressions, test, one, many).map((text) =>
      total > regressions.length ? `at least ${text}` : text,
    );
  if (total > 0) {
    const fresh = among(
      (r) => Date.parse(now) - Date.parse(r.found) < 24 * 3600_000,
      "is new today",
      "are new today",
    );
    const remarks = [
      ...(fresh.length > 0 ? fresh : regressions.length === total ? ["none is new today"] : []),
      ...among((r) => r.severity === "failure", "makes tests fail", "make tests fail"),
      ...among(
        (r) => r.revert?.verified && r.revert.recommended,
        "tested revert is waiting",
        "tested reverts are waiting",
      ),
      ...among((r) => r.bisecting, "is being bisected", "are being bisected"),
      ...among((r) => confirmed && r.state === "provisional", "is provisional", "are provisional"),
      ...broken,
      ...late,
      ...running,
    ];
    if (confirmed || broken.length > 0)
      return { tone: "bad", icon: "fail", title: count(total, "open regression"), remarks };
    return {
      tone: "warn",
      icon: "unknown",
      title: count(total, "provisional regression"),
      remarks: ["The next runs will tell", ...remarks],
    };
  }
  const none = "no open regressions";
  if (sources.length === 0)
    return {
      tone: "info",
      icon: "none",
      title: "Every job and machine is retired",
      remarks: [none],
    };
  if (broken[0])
    return { tone: "bad", icon: "fail", title: broken[0], remarks: [none, ...late, ...running] };
  if (late[0])
    return {
      tone: "warn",
      icon: "clock",
      title: late[0],
      remarks: [none, ...late.slice(1), ...running],
    };
  if (running[0])
    return {
      tone: "info",
      icon: "clock",
      title: "The night is still running",
      remarks: [`${none} so far`, ...running],
    };
  if (failing > 0)
    return {
      tone: "warn",
      icon: "warning",
      title: "No open regressions",
      remarks: [`but ${count(failing, "test fails", "tests fail")}`],
    };
  return {
    tone: "good",
    icon: "pass",
    title: "All green",
    remarks: [
      none,
      sources.length < all.length
        ? "all that are not retired are on time"
        : "every job and machine is on time",
    ],
  };
}
