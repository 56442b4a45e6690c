import { useEffect } from "preact/hooks";
import { Store, useStore } from "../store.ts";

/**
 * Makes a hook for code that is fetched only once it is `wanted`. The hook gives the module's exports
 * when they are there, or `failed`.
 */
export function onFirstUse<Module>(
  load: () => Promise<Module>,
): (wanted?: boolean) => Partial<Module> & { failed: boolean } {
  const store = new Store({ exports: {} as Partial<Module>, failed: false });
  let loading: Promise<void> | undefined;

  return function useModule(wanted = true) {
    useEffect(() => {
      if (!wanted) return;
      loading ??= load().then(
        (exports) => store.set({ exports }),
        () => store.set({ failed: true }),
      );
    }, [wanted]);
    const { exports, failed } = useStore(store);
    return { ...exports, failed };
  };
}
