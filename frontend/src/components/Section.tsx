import { Box, Group, Paper, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Section({ title, description, actions, children }: Props) {
  return (
    <Paper component="section" withBorder p={{ base: "sm", sm: "lg" }} miw={0}>
      <Group justify="space-between" align="flex-start" mb={children ? "md" : 0}>
        <Box flex="1 1 260px" miw={0}>
          <Title order={2}>{title}</Title>
          {description && (
            <Text component="div" c="dimmed" size="sm" mt={2} maw={760}>
              {description}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Paper>
  );
}
