// What stands in for content that is empty, on its way, or not to be had. Each says what to do next.
import type { ComponentChildren } from "preact";
import { type ApiError, type Reply, refresh } from "../api/client";
import { capital } from "../format";
import { to } from "../links";
import { currentPage } from "../location";
import { Icon, type IconName } from "./icon";
import { Link } from "./link";

interface EmptyProps {
  icon?: IconName;
  title: string;
  children?: ComponentChildren;
}

export function Empty({ icon = "none", title, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}

export function NoResultsYet() {
  return (
    <Empty icon="moon" title="Nothing has been measured yet">
      Run <code>nightjar nightly</code> to measure your compiler, or bring results with{" "}
      <code>nightjar import</code> or <code>lnt submit</code>.
    </Empty>
  );
}

function Advice({ status }: { status: number }) {
  if (status === 0)
    return (
      <>
        Check that <code>nightjar serve</code> is running.
      </>
    );
  if (status === 404)
    return (
      <>
        Try the <Link to="search">search</Link>, or go to the <Link to={to.overview}>overview</Link>
        .
      </>
    );
  if (status === 400)
    return (
      <>
        Check the address, or <Link to={currentPage() || to.overview}>start afresh</Link>.
      </>
    );
  return (
    <>
      See the server's log, and what <code>nightjar doctor</code> says of the database.
    </>
  );
}

const Retry = () => (
  <button type="button" onClick={refresh}>
    Try again
  </button>
);

function Failure({ error }: { error: ApiError }) {
  return (
    <div role="alert">
      <Empty icon="warning" title={capital(error.message)}>
        <p>
          <Advice status={error.status} />
        </p>
        <Retry />
      </Empty>
    </div>
  );
}

interface LoadedProps<T> {
  reply: Reply<T>;
  children: (data: T) => ComponentChildren;
}

/** Shows a reply once it is there. If asking again fails, what was there stays, with a warning. */
export function Loaded<T>({ reply: { data, error, loading }, children }: LoadedProps<T>) {
  if (data === undefined && error) return <Failure error={error} />;
  if (data === undefined) {
    return !loading ? null : (
      <div class="loading" role="status" aria-busy="true">
        <span>Loading…</span>
        <span class="slow">This is slow. If nothing comes, see the server's log.</span>
      </div>
    );
  }
  return (
    <div class="stack loaded" aria-busy={loading}>
      {error && (
        <p class="notice warn" role="alert">
          <Icon name="warning" />
          <span>This may be out of date: {error.message}.</span>
          <Retry />
        </p>
      )}
      {children(data)}
    </div>
  );
}
