import { Alert, Button, Group, List, Stack, Text } from "@mantine/core";
import { IconBan } from "@tabler/icons-react";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { Cautions } from "../components/Cautions";
import classes from "../components/Headline.module.css";
import { type DownloadUrl, FigureView } from "../figures/FigureView";

interface Props {
  comparison: Schemas["ComparisonView"];
  figureUrl: DownloadUrl;
}

export function Outcome({ comparison, figureUrl }: Props) {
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
          {comparison.refusal ?? "Its validation has not been accepted."}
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
      <Cautions items={ratio.doubts} />
      <List size="sm" spacing={4}>
        <List.Item>Its log₁₀ is {ratio.log10_lr.toFixed(2).replace("-", "−")}.</List.Item>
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
