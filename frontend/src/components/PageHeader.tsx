import { Anchor, Box, Breadcrumbs, Group, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Link } from "react-router";

interface Props {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  crumbs?: { label: string; to: string }[];
}

export function PageHeader({ title, description, actions, crumbs }: Props) {
  useDocumentTitle(`${title} · voicecase`);
  return (
    <Box mb="lg">
      {crumbs && (
        <Box component="nav" aria-label="Breadcrumbs" mb={8}>
          <Breadcrumbs>
            {crumbs.map(({ label, to }) => (
              <Anchor key={to} component={Link} to={to} size="sm" truncate lh={1.4}>
                {label}
              </Anchor>
            ))}
          </Breadcrumbs>
        </Box>
      )}
      <Group justify="space-between" align="flex-start">
        <Box flex="1 1 320px" miw={0}>
          <Title order={1}>
            <bdi>{title}</bdi>
          </Title>
          {description && (
            <Text component="div" c="dimmed" size="sm" mt={4} maw={760}>
              {description}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
    </Box>
  );
}
