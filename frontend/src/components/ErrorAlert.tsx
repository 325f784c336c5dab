import { Alert } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";

import { errorMessage } from "../api/client";

/** Shows nothing while there is no error. */
export function ErrorAlert({ error, title }: { error: unknown; title?: string }) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertCircle />} title={title}>
      <span style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
        {errorMessage(error)}
      </span>
    </Alert>
  );
}
