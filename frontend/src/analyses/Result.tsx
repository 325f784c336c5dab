import { Alert, Button, Grid, Group, List, Stack, Text } from "@mantine/core";
import { IconBan } from "@tabler/icons-react";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { Section } from "../components/Section";
import { FigureView } from "../figures/FigureView";
import { Cautions } from "./Cautions";
import classes from "./Headline.module.css";
import { type Analysis, useAnalysisAddress } from "./useAnalysis";

export function Result({ analysis }: { analysis: Analysis }) {
  const { figureUrl } = useAnalysisAddress();
  const tippett = analysis.comparisons.some((each) => each.ratio) && analysis.validation?.tippett;
  return (
    <Section title="Result">
      <Grid gap="xl">
        <Grid.Col span={{ base: 12, md: tippett ? 5 : 12 }}>
          <Stack>
            <Cautions items={analysis.cautions} />
            {analysis.comparisons.map((comparison, place) => (
              <Outcome key={place} comparison={comparison} />
            ))}
          </Stack>
        </Grid.Col>
        {tippett && (
          <Grid.Col span={{ base: 12, md: 7 }}>
            <div className={classes.beside}>
              <FigureView figure={tippett} downloadUrl={figureUrl} height={360} />
            </div>
          </Grid.Col>
        )}
      </Grid>
    </Section>
  );
}

function Outcome({ comparison }: { comparison: Schemas["ComparisonView"] }) {
  const { figureUrl } = useAnalysisAddress();
  const [piecesShown, showPieces] = useState(false);
  const { ratio } = comparison;
  const recordings = (
    <Text size="sm" fw={600} style={{ overflowWrap: "anywhere" }}>
      <bdi>{comparison.questioned.join(" + ")}</bdi> against{" "}
      <bdi>{comparison.known.join(" + ")}</bdi>
    </Text>
  );
  if (!ratio) {
    return (
      <Alert color="gray" role="note" title="No likelihood ratio can be given" icon={<IconBan />}>
        {recordings}
        <Text size="sm" mt="xs">
          {comparison.refusal}
        </Text>
      </Alert>
    );
  }
  return (
    <Stack gap="sm" role="group" aria-label={`Result for ${comparison.questioned.join(" and ")}`}>
      <Stack gap="xs" className={classes.panel}>
        {recordings}
        <Group gap="xl" align="end">
          <div>
            <Text size="sm">Likelihood ratio</Text>
            <div className={classes.number}>{ratio.lr}</div>
          </div>
          <div>
            <Text size="sm">Before capping</Text>
            <Text size="xl">{ratio.lr_unbounded}</Text>
          </div>
        </Group>
        <Text>{ratio.statement}</Text>
        <Text fw={600}>{ratio.equivalent}</Text>
      </Stack>
      <List size="sm" spacing={4}>
        <List.Item>
          Its log₁₀, which the plot marks, is {ratio.log10_lr.toFixed(2).replace("-", "−")}.
        </List.Item>
        <List.Item>
          The validation supports ratios from {ratio.bounds}. Any beyond these bounds is capped at
          them.
        </List.Item>
        {ratio.notes.map((note) => (
          <List.Item key={note}>{note}</List.Item>
        ))}
      </List>
      {ratio.pieces && (
        <Button
          variant="default"
          size="xs"
          w="fit-content"
          aria-expanded={piecesShown}
          onClick={() => showPieces(!piecesShown)}
        >
          {piecesShown ? "Hide" : "Show"} the ratio of each piece
        </Button>
      )}
      {ratio.pieces && piecesShown && (
        <FigureView figure={ratio.pieces} downloadUrl={figureUrl} height={280} />
      )}
      {ratio.differences.length > 0 && (
        <Text size="sm">
          <strong>Differences from the validation data.</strong> {ratio.differences.join(" ")}
        </Text>
      )}
    </Stack>
  );
}
