import { Group, Loader, Text } from "@mantine/core";

export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <Group role="status" justify="center" gap="sm" py="xl">
      <Loader size="sm" />
      <Text c="dimmed" size="sm">
        {label}
      </Text>
    </Group>
  );
}
