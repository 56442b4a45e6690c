import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Resource } from "../api/use_resource.ts";
import { Icon, type IconName } from "./icon.tsx";

export function Loading() {
  return (
    <div class="state loading" role="status">
      <span class="spinner" />
      Loading…
    </div>
  );
}

interface EmptyProps {
  icon: IconName;
  title: string;
  children: ComponentChildren;
}

/** Stands in for content that is not there, and says what to do. */
export function Empty({ icon, title, children }: EmptyProps) {
  return (
    <div class="state">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Says why something did not load, and tries again on request or once the browser is back online. */
export function Failed({ message, onRetry }: { message: string; onRetry(): void }) {
  useEffect(() => {
    addEventListener("online", onRetry);
    return () => removeEventListener("online", onRetry);
  }, [onRetry]);

  return (
    <Empty icon="alert" title="That did not load">
      <p role="alert">{message}</p>
      <button type="button" class="button" onClick={onRetry}>Try again</button>
    </Empty>
  );
}

/** Shows a resource's data once it is there, and until then why it is not. */
export function Loaded<T>(
  { resource, children }: { resource: Resource<T>; children(data: T): ComponentChildren },
) {
  if (resource.error) return <Failed message={resource.error} onRetry={resource.reload} />;
  return resource.data === undefined ? <Loading /> : <>{children(resource.data)}</>;
}

export interface NoticeProps {
  tone?: "danger" | "warning" | "plain";
  icon?: IconName;
  /** Set to have screen readers announce it. */
  role?: "alert" | "status";
  /** What each button does, by its label. */
  actions?: Record<string, () => void>;
  children: ComponentChildren;
}

export function Notice(
  { tone = "plain", icon = "alert", role, actions = {}, children }: NoticeProps,
) {
  return (
    <div class={`notice ${tone}`} role={role}>
      <Icon name={icon} />
      <div>{children}</div>
      <span class="notice-actions">
        {Object.entries(actions).map(([label, act]) => (
          <button
            key={label}
            type="button"
            class="button small"
            onClick={() => act()}
          >
            {label}
          </button>
        ))}
      </span>
    </div>
  );
}
