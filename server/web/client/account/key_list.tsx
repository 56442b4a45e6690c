import type { KeyStatus, PersonalKey } from "../../../api/keys.ts";
import { formatTime } from "../format.ts";
import { RevocableList, type Revocables } from "../ui/revocable_list.tsx";

const BADGES: Record<KeyStatus, string> = {
  active: "",
  expired: "Expired",
  lapsed: "Lapsed until the next sign-in",
  disabled: "Account disabled",
};

/** One person's keys. */
export function KeyList(keys: Revocables<PersonalKey>) {
  return (
    <RevocableList
      {...keys}
      label="Keys"
      noun="key"
      nameOf={({ name }) => name}
      consequence={(name) => <>Whatever uses “{name}” stops working at once.</>}
    >
      {({ name, ending, status, expiresAt, usedAt }) => (
        <div>
          <p>
            <bdi>{name}</bdi> <code>…{ending}</code>{" "}
            {BADGES[status] && <span class="badge">{BADGES[status]}</span>}
          </p>
          <small>{usedAt ? `Last used ${formatTime(usedAt)}` : "Never used"}</small>
          <small>{status === "expired" ? "Expired" : "Expires"} {formatTime(expiresAt)}</small>
        </div>
      )}
    </RevocableList>
  );
}
