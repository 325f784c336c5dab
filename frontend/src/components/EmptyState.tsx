import { Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ title, action, children }: Props) {
  return (
    <Paper withBorder p="xl">
      <Stack align="center" ta="center" gap="xs">
        <Text fw={600}>{title}</Text>
        {children && (
          <Text component="div" c="dimmed" size="sm" maw={520} mb={action ? "xs" : 0}>
            {children}
          </Text>
        )}
        {action}
      </Stack>
    </Paper>
  );
}
