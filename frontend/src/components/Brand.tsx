import { Center, Group, Text } from "@mantine/core";
import { use } from "react";

import { SessionContext } from "../api/session";

export function Brand() {
  return (
    <Group gap={8} wrap="nowrap">
      <img src="/icon.svg" alt="" width={26} height={26} />
      <Text fw={600} size="lg" c="blue.8">
        voicecase
      </Text>
    </Group>
  );
}

export function SyntheticNotice() {
  if (!use(SessionContext)?.site.synthetic) return null;
  return (
    <Center h={28} bg="yellow.1" fz="xs" fw={600}>
      Demonstration: the voices are synthetic. Not for casework.
    </Center>
  );
}
