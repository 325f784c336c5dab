import { Button, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { ApiError } from "../api/client";
import { ErrorAlert } from "./ErrorAlert";
import { Loading } from "./Loading";

interface Props<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A passing fault leaves what is on screen, and any typing in it. Lost access does not. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: Props<Data>) {
  const denied = error instanceof ApiError && [403, 404].includes(error.status);
  if (data !== undefined && !denied) return children(data);
  if (!error) return <Loading />;
  return (
    <Stack>
      <ErrorAlert error={error} title="This could not be shown" />
      {denied ? (
        <Button component={Link} to="/" variant="default" w="fit-content">
          Go to the first page
        </Button>
      ) : (
        <Button variant="default" w="fit-content" onClick={() => refetch()}>
          Try again
        </Button>
      )}
    </Stack>
  );
}
