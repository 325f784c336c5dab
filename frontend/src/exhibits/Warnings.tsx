import { Alert } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";

export function Warnings({ warnings }: { warnings: string[] }) {
  if (!warnings.length) return null;
  return (
    <Alert role="note" color="yellow" p="xs" icon={<IconAlertTriangle size={18} aria-hidden />}>
      {warnings.map((warning) => (
        <div key={warning}>{warning}</div>
      ))}
    </Alert>
  );
}
