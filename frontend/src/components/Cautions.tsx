import { Alert, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";

export function Cautions({ title, items }: { title?: string; items: string[] }) {
  if (items.length === 0) return null;
  return (
    <Alert
      color="yellow"
      bg="yellow.0"
      role="note"
      title={title}
      icon={<IconAlertTriangle />}
      p="sm"
    >
      <Stack gap="xs">
        {items.map((item) => (
          <Text key={item} size="sm" style={{ overflowWrap: "anywhere" }}>
            {item}
          </Text>
        ))}
      </Stack>
    </Alert>
  );
}
