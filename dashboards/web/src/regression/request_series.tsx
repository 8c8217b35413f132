import { short } from "../format";
import { currentPage, go } from "../location";
import { WriteButton } from "../ui/write";
import { WhoWorks } from "./requests";

interface Props {
  label: string;
  source: string;
  test: string;
  metric: string;
  good: string;
  bad: string;
}

/** Asks for the bisection of one series between two runs of a job, and then shows the queue. */
export function RequestSeries({ label, ...series }: Props) {
  const { test, metric, good, bad } = series;
  return (
    <WriteButton
      label={label}
      title="Request a bisection"
      route="queue"
      body={() => ({ action: "bisect", ...series })}
      disabled={!(test && metric && good && bad)}
      onDone={() => currentPage() === "queue" || go("queue")}
    >
      <p>
        Seeks the commit after <code>{short(good)}</code>, up to <code>{short(bad)}</code>, that
        made the {metric} of <strong>{test}</strong> worse. <WhoWorks />
      </p>
    </WriteButton>
  );
}
