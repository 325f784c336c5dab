/** Two rules for every button and link on every page. */

import { notifications } from "@mantine/notifications";

import { ApiError, UNREACHABLE } from "./client";
import { queryClient, showFailure } from "./queries";

/** A click that sent a change is not repeated by its double, even on a button that replaced it. */
export function ignoreDoubleClicks(): void {
  let last: { button: Element | null; sent?: { state: { status: string } } } = { button: null };
  queryClient.getMutationCache().subscribe((event) => {
    if (event.type === "added") last.sent ??= event.mutation;
  });
  const onClick = (event: MouseEvent) => {
    const button = (event.target as Element).closest("button, a");
    const pending = button && button === last.button && last.sent?.state.status === "pending";
    if (last.sent && (event.detail > 1 || pending)) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { button };
  };
  window.addEventListener("click", onClick, { capture: true });
}

/** A browser says nothing of why a download failed, so the page fetches it first. */
export function explainDownloads(): void {
  const fetching = new Set<string>();
  window.addEventListener("click", (event) => {
    const link = (event.target as Element).closest<HTMLAnchorElement>('a[download][href^="/api/"]');
    if (!link || "streamed" in link.dataset) return;
    event.preventDefault();
    const id = link.href;
    if (fetching.has(id)) return;
    fetching.add(id);
    const waiting = { id, message: "Preparing the download…", loading: true, autoClose: false };
    const slow = setTimeout(() => notifications.show({ ...waiting, withCloseButton: false }), 1500);
    download(id)
      .catch((error: unknown) => showFailure(error instanceof ApiError ? error : UNREACHABLE))
      .finally(() => {
        clearTimeout(slow);
        notifications.hide(id);
        fetching.delete(id);
      });
  });
}

async function download(url: string): Promise<void> {
  const answer = await fetch(url);
  if (!answer.ok) throw ApiError.fromAnswer(answer.status, await answer.json().catch(() => null));
  const disposition = answer.headers.get("content-disposition") ?? "";
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await answer.blob());
  link.download = encoded ? decodeURIComponent(encoded) : (/"(.+)"/.exec(disposition)?.[1] ?? "");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
