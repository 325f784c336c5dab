/** After any change, whatever is on screen is fetched again, so no page shows stale state. */

import { notifications } from "@mantine/notifications";
import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";

import { ApiError, errorMessage } from "./client";

export const USER_KEY = ["user"];

function noticeEndedLogin(error: unknown) {
  if (error instanceof ApiError && error.status === 401) queryClient.setQueryData(USER_KEY, null);
}

export function showFailure(error: unknown): void {
  notifications.show({
    color: "red",
    title: "That was not done",
    message: errorMessage(error),
    autoClose: 15_000,
    closeButtonProps: { "aria-label": "Dismiss" },
  });
}

/** Those whose page was left, so that it cannot show their failure. */
const abandoned = new WeakSet<object>();

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeEndedLogin }),
  mutationCache: new MutationCache({
    onSuccess: () => refetchAll(),
    onError(error, _variables, _result, mutation) {
      noticeEndedLogin(error);
      if (!mutation.meta?.inline || abandoned.has(mutation)) showFailure(error);
    },
  }),
  defaultOptions: {
    // A laboratory may have no internet, which the browser reports as being offline.
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      retry: (count, error) =>
        count < 2 && error instanceof ApiError && [0, 502, 503].includes(error.status),
    },
  },
});

queryClient.getMutationCache().subscribe((event) => {
  if (event.type === "observerRemoved") abandoned.add(event.mutation);
});

export function refetchAll(): void {
  void queryClient.invalidateQueries();
}
