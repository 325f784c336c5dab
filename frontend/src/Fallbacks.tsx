import { Button, Stack } from "@mantine/core";
import { Link, Navigate, useRouteError } from "react-router";

import { useUser } from "./api/session";
import { EmptyState } from "./components/EmptyState";
import { ErrorAlert } from "./components/ErrorAlert";
import { PageHeader } from "./components/PageHeader";
import { navigationFor } from "./features";

export function Home() {
  return <Navigate to={navigationFor(useUser())[0].to} replace />;
}

export function NoSuchPage() {
  return (
    <>
      <PageHeader title="No such page" />
      <EmptyState
        title="Nothing is at this address"
        action={
          <Button component={Link} to="/">
            Go to the first page
          </Button>
        }
      >
        The link may be incomplete or out of date.
      </EmptyState>
    </>
  );
}

export function Crashed() {
  const error = useRouteError();
  return (
    <Stack align="flex-start" p="md">
      <PageHeader
        title="This page could not be shown"
        description="Everything that was saved is safe. If voicecase was just upgraded, reloading will mend this."
      />
      <ErrorAlert error={error} />
      <Button onClick={() => location.reload()}>Reload</Button>
    </Stack>
  );
}
