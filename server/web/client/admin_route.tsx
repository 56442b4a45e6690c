import { onFirstUse } from "./on_first_use.ts";
import { NotLoaded } from "./ui/states.tsx";
import { TopBar } from "./ui/top_bar.tsx";

const useAdminScreens = onFirstUse(() => import("./admin/admin.tsx"));

/** The administrators' screens. Their code is loaded on first use, as most people never see them. */
export function AdminRoute() {
  const { Admin, failed } = useAdminScreens();
  if (Admin) return <Admin />;
  return (
    <>
      <TopBar screen="Administration" />
      <NotLoaded failed={failed} />
    </>
  );
}
