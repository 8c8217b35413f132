import type { ComponentChildren } from "preact";
import { inReport } from "../api/client";
import { isWebAddress } from "../links";
import { go } from "../location";
import { Icon } from "./icon";

interface Props {
  /** Without one, only the children are shown. */
  to: string | null | undefined | false;
  class?: string;
  title?: string;
  label?: string;
  current?: boolean;
  tabIndex?: number;
  children?: ComponentChildren;
}

/** A link to one of our pages. A report has only its regressions to lead to. */
export function Link({ to, label, current, children, ...rest }: Props) {
  const anchor = to && inReport() && to.match(/^regression\?id=(\d+)$/)?.[1];
  if (anchor) {
    return (
      <a href={`#regression-${anchor}`} aria-label={label} {...rest}>
        {children}
      </a>
    );
  }
  if (!to || inReport()) return <span {...rest}>{children}</span>;
  const follow = (event: MouseEvent) => {
    if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
  };
  return (
    <a
      href={to}
      onClick={follow}
      aria-label={label}
      aria-current={current ? "page" : undefined}
      {...rest}
    >
      {children}
    </a>
  );
}

/** A link to a forge or a bug tracker, if `href` is a web address. */
export function OutsideLink({
  href,
  children,
}: {
  href?: string | null;
  children: ComponentChildren;
}) {
  if (!isWebAddress(href)) return <span>{children}</span>;
  return (
    <a href={href} rel="noreferrer" class="outside">
      {children}
      <Icon name="outside" />
    </a>
  );
}
