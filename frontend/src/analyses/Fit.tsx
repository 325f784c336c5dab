import { Button, Grid, Group, List, SimpleGrid, Stack, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import { Facts } from "../components/Facts";
import { Section } from "../components/Section";
import { FigureView } from "../figures/FigureView";
import { Player } from "../recordings/Player";
import { Cautions } from "../components/Cautions";
import { SIDES } from "../validations/plan";
import { type Analysis, useAnalysisAddress } from "./useAnalysis";

type Fit = Schemas["FitView"];

export function Fit({ fit }: { fit: Fit }) {
  const { figureUrl } = useAnalysisAddress();
  return (
    <Section
      title="Fit of the exhibits"
      description="A validation speaks only for recordings like its own, so each exhibit's channel and voice are measured against them."
    >
      <Grid gap="xl">
        <Grid.Col span={{ base: 12, md: fit.figure ? 5 : 12 }}>
          <Stack gap="sm">
            <Cautions title="No likelihood ratio is given for this" items={fit.misfits} />
            <List size="sm" spacing={4} style={{ overflowWrap: "anywhere" }}>
              {fit.fitting.map((sentence, place) => (
                <List.Item key={place}>{sentence}</List.Item>
              ))}
            </List>
            <Text size="sm">
              <strong>A shared channel.</strong> {fit.sharing}
            </Text>
          </Stack>
        </Grid.Col>
        {fit.figure && (
          <Grid.Col span={{ base: 12, md: 7 }}>
            <FigureView figure={fit.figure} downloadUrl={figureUrl} height={360} />
          </Grid.Col>
        )}
      </Grid>
    </Section>
  );
}

export function InferredConditions({ analysis, fit }: { analysis: Analysis; fit: Fit }) {
  const sides = SIDES.filter(({ side }) => fit.inferred[side]);
  if (sides.length === 0) return null;
  return (
    <Section
      title={`Conditions inferred from the ${analysis.approved_method ? "method’s examples" : "exhibits"}`}
      description="The system was trained and tested across these ranges. If you know better, narrow them in a new analysis."
    >
      <SimpleGrid cols={{ base: 1, md: sides.length }} spacing="xl">
        {sides.map(({ side, label }) => (
          <Stack key={side} gap="sm" role="group" aria-label={`${label} side's inferred condition`}>
            <Text fw={600}>{label} side</Text>
            <Facts items={(fit.inferred[side] ?? []).map((row) => [row.label, row.value])} />
            <Listen analysis={analysis} side={side} />
          </Stack>
        ))}
      </SimpleGrid>
    </Section>
  );
}

function Listen({ analysis, side }: { analysis: Analysis; side: "questioned" | "known" }) {
  const current = useCase();
  const { urlOf } = useAnalysisAddress();
  const [number, setNumber] = useState(0);
  const exhibit = analysis.exhibits.find((each) => each.side === side);
  if (!current.can_edit || !exhibit || analysis.withdrawn_speakers > 0) return null;
  return (
    <Stack gap={4}>
      <Text size="sm" truncate>
        The marked speech of <bdi>{exhibit.name}</bdi>
      </Text>
      <Player
        label={`The ${side} exhibit`}
        src={urlOf(`markings/${analysis.exhibits.indexOf(exhibit)}/audio`)}
      />
      <Text size="sm" mt={4}>
        A test recording, as the validation heard it (sample {number + 1})
      </Text>
      <Group gap="xs">
        <Player
          label={`A simulated ${side} recording`}
          src={urlOf(`samples/${side}/${number}/audio`)}
        />
        <Button variant="default" size="xs" onClick={() => setNumber(number + 1)}>
          Another sample
        </Button>
      </Group>
    </Stack>
  );
}
