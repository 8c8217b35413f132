import { useApi } from "../api/client";
import type { RegressionList } from "../api/regression_types";

import { go, here, useQuery } from "../location";
import { RegressionRows } from "../regression/list";
import { Pager, Select, Switch, usePaging } from "../ui/controls";
import { Card, Exports, PageHead } from "../ui/layout";
import { Link } from "../ui/link";
import { sourceChoices, useSources } from "../ui/sources";
import { Empty, Loaded } from "../ui/states";

export function RegressionsPage() {
  const query = useQuery();
  const paging = usePaging(50);
  const request = { state: query.get("state"), source: query.get("source"), ...paging };
  const reply = useApi<RegressionList>("regressions", request, () => 60);
  const sources = useSources().data ?? [];
  const narrowed = request.state !== "all" || request.source;
  return (
    <>
      <PageHead title="Regressions">
        <Exports route="regressions" query={request} />
      </PageHead>
      <div class="controls">
        <Switch
          label="State"
          name="state"
          choices={[
            ["", "Open"],
            ["closed", "Closed"],
            ["all", "All"],
            ["improvements", "Improvements"],
          ]}
        />
        <Select
          label="Job or machine"
          value={request.source ?? ""}
          choices={[["", "Any"], ...sourceChoices(sources)]}
          onChange={(source) => go(here({ source, offset: null }))}
        />
      </div>
      <Loaded reply={reply}>
        {({ regressions, total }) => (
          <Card>
            {total === 0 ? (
              <Empty icon="pass" title="There are none">
                {narrowed ? (
                  <Link to="regressions?state=all">Show all regressions</Link>
                ) : (
                  "Each night and each submitted run is judged. What gets worse appears here."
                )}
              </Empty>
            ) : (
              <RegressionRows regressions={regressions} />
            )}
            <Pager total={total} {...paging} />
          </Card>
        )}
      </Loaded>
    </>
  );
}
