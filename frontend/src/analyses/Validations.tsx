import { Checkbox, Text } from "@mantine/core";
import { useSet } from "@mantine/hooks";
import { useCase } from "../cases/useCase";
import { Section } from "../components/Section";
import { useChosenValidation, ValidationTable } from "../validations/ValidationTable";
import { Acceptance } from "./Acceptance";
import { Fit, InferredConditions } from "./Fit";
import { Lookalikes } from "./Lookalikes";
import type { Analysis } from "./useAnalysis";
import { Validation } from "./Validation";

type Row = Analysis["validations"][number];

/** The table of them, one of them in full, and their acceptance. */
export function Validations({ analysis, compared }: { analysis: Analysis; compared: boolean }) {
  const { validations, validation } = analysis;
  const editable = useCase().can_edit;
  const unticked = useSet<number>();
  const chosen = useChosenValidation();
  if (!validation) return null;
  const several = validations.length > 1;
  const open = validations.filter((each) => !each.acceptance && each.verdict !== "unusable");
  const accepting = (open.length > 0 || analysis.status === "unusable") && (
    <Acceptance analysis={analysis} chosen={open.filter((each) => !unticked.has(each.number))} />
  );
  const acceptance = (row: Row) => {
    if (row.acceptance) return <bdi>Accepted by {row.acceptance.by}</bdi>;
    if (!editable || !open.includes(row)) return "Not accepted";
    return (
      <Checkbox
        label="Accept"
        aria-label={`Accept validation ${row.number}`}
        checked={!unticked.has(row.number)}
        onChange={() => unticked.delete(row.number) || unticked.add(row.number)}
      />
    );
  };
  const pairs = ({ pairs, refused }: Row) => (
    <>
      {pairs}
      {refused > 0 && <Text size="xs">{refused} refused</Text>}
    </>
  );
  return (
    <>
      {several && (
        <Section
          title="Validations"
          description="The pairs are grouped by their amounts of speech and their conditions, and each group has a validation. Cllr is 0 for a perfect system, and 1 for one that tells you nothing. Open a validation to see its Tippett plot and the fit of its exhibits."
        >
          <ValidationTable rows={validations} more={{ Pairs: pairs, Acceptance: acceptance }} />
        </Section>
      )}
      {several && accepting}
      {(!several || !compared || chosen) && (
        <>
          <Validation
            title={several ? `Validation ${chosen ?? validations[0]?.number}` : "Validation"}
            validation={validation}
            acceptance={analysis.acceptance}
            withPlot={analysis.pairs > 1 || !analysis.comparisons[0]?.ratio}
          />
          {validation.fit && <Fit fit={validation.fit} />}
          {validation.fit && <InferredConditions analysis={analysis} fit={validation.fit} />}
        </>
      )}
      {!analysis.approved_method && <Lookalikes analysis={analysis} />}
      {!several && accepting}
    </>
  );
}
