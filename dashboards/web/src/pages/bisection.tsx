// One bisection by itself: those of `nightjar bisect --repo` belong to no regression.
import { useApi } from "../api/client";
import type { Bisection, Regression } from "../api/regression_types";
import { to } from "../links";
import { useQuery } from "../location";
import { BisectionView } from "../regression/bisection";
import { Card, Exports, PageHead } from "../ui/layout";
import { Link } from "../ui/link";
import { Loaded } from "../ui/states";
import { Log } from "../ui/text";

export function BisectionPage() {
  const route = `bisections/${encodeURIComponent(useQuery().get("id") ?? "")}`;
  const reply = useApi<Bisection>(route, {}, ({ running, finished }) =>
    running ? 2 : finished ? undefined : 15,
  );
  const owner = reply.data?.finished && reply.data.regression;
  const culprit = useApi<Regression>(owner ? `regressions/${owner}` : null, { limit: 1 }).data
    ?.culprit;
  return (
    <Loaded reply={reply}>
      {(bisection) => (
        <>
          <PageHead title={`Bisection ${bisection.id}`}>
            {bisection.regression !== null && (
              <Link class="button" to={to.regression(bisection.regression)}>
                Regression {bisection.regression}
              </Link>
            )}
            <Exports route={route} />
          </PageHead>
          {bisection.report && (
            <Card title="Verdict">
              <div class="body">
                <Log text={bisection.report.trimEnd()} />
              </div>
            </Card>
          )}
          <Card>
            <BisectionView
              bisection={bisection}
              culprit={culprit?.revision ?? bisection.culprits[0]}
            />
          </Card>
        </>
      )}
    </Loaded>
  );
}
