import { Paper, SimpleGrid, Text } from "@mantine/core";
import type { Schemas } from "../api/client";

export function PropositionPair({ propositions }: { propositions: Schemas["Propositions"] }) {
  const pair = [
    ["Same speaker", propositions.same_speaker],
    ["Different speakers", propositions.different_speakers],
  ];
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      {pair.map(([label, text]) => (
        <Paper key={label} p="md" bg="gray.0" withBorder>
          <Text size="sm" fw={600} mb={4}>
            {label}
          </Text>
          <Text style={{ overflowWrap: "anywhere" }}>{text}</Text>
        </Paper>
      ))}
    </SimpleGrid>
  );
}
