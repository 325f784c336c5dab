import { useWindowEvent } from "@mantine/hooks";

/** Have the browser ask before a reload or a closed tab loses work. */
export function useUnloadWarning(active: boolean): void {
  useWindowEvent("beforeunload", (event) => {
    if (active) event.preventDefault();
  });
}
