import { useApi } from "../api/client";
import type { Regression } from "../api/regression_types";
import { useQuery } from "../location";
import { isUnfinished } from "../regression/requests";
import { RegressionView } from "../regression/view";
import { usePaging } from "../ui/controls";
import { useTitle } from "../ui/layout";
import { Loaded } from "../ui/states";

/** Between a bisection and the revert nothing may be running, so a new regression is watched too. */
function pause({ bisecting, bisections, request, found }: Regression) {
  if (bisecting || bisections.some(({ running }) => running) || isUnfinished(request)) return 2;
  return Date.now() - Date.parse(found) < 6 * 3600_000 ? 10 : 60;
}

export function RegressionPage() {
  const id = useQuery().get("id");
  const paging = usePaging(25);
  const reply = useApi<Regression>(`regressions/${encodeURIComponent(id ?? "")}`, paging, pause);
  useTitle(`Regression ${id}`);
  return (
    <Loaded reply={reply}>
      {(regression) => <RegressionView regression={regression} {...paging} />}
    </Loaded>
  );
}
