import { Button, Checkbox, Group, Radio, Stack, Textarea } from "@mantine/core";

import { api, type Schemas } from "../api/client";
import { queryClient, refetchAll } from "../api/queries";
import { useCase } from "../cases/useCase";
import { ConfirmButton } from "../components/ConfirmButton";
import { ErrorAlert } from "../components/ErrorAlert";
import { Section } from "../components/Section";
import { useIsKept } from "../kept/store";
import { Commission } from "./Commission";
import { typedReport, useReportFields } from "./fields";
import { OwnSections } from "./OwnSections";
import { REPORT, type Report } from "./report";

interface Props {
  analyses: Schemas["AnalysisChoice"][];
  /** The draft to edit, or the issued report to amend. */
  report?: Report;
  onDone: () => void;
}

const INLINE = { meta: { inline: true } };
const PROSE = { autosize: true, minRows: 3, maxLength: 20_000, dir: "auto" };

export function ReportForm({ analyses, report, onDone }: Props) {
  const case_id = useCase().id;
  const start = api.useMutation("post", "/api/cases/{case_id}/reports", INLINE);
  const edit = api.useMutation("put", REPORT, {
    ...INLINE,
    // The form closes on the new revision, so that what is sent next is what was saved.
    onSuccess: () =>
      queryClient.invalidateQueries({ queryKey: ["get", "/api/cases/{case_id}/reports"] }),
  });
  const usable = analyses.filter((each) => !each.unusable).map((each) => each.id);
  const form = useReportFields(report, usable);
  const amending = report && (report.state === "issued" || report.amends);

  const done = () => {
    form.forget();
    onDone();
  };
  const typed = useIsKept(typedReport(case_id));
  const chosen = form.values.analysis_ids.filter((id) => usable.includes(id));
  const submit = form.onSubmit(({ kind, ...text }) => {
    const body = {
      ...text,
      analysis_ids: kind === "evaluated" ? chosen : [],
      received_on: text.received_on || null,
      template_id: text.template_id || null,
    };
    const saving =
      report && report.state !== "issued"
        ? edit.mutateAsync({
            params: { path: { case_id, report_id: report.id } },
            body: { ...body, revision: report.revision, seen: form.seen },
          })
        : start.mutateAsync({ params: { path: { case_id } }, body });
    saving.then(done, (error: unknown) => {
      form.onError(error);
      refetchAll();
    });
  });

  return (
    <Section
      title={amending ? "Amend the report" : "Write the report"}
      description="The propositions, exhibits, method and results are filled in for you. Add your own words here. You will read the draft before it goes to a reviewer."
    >
      <form onSubmit={submit}>
        <Stack>
          {amending && (
            <Textarea
              label="Reason for amending"
              description="The new version prints this, and names the report that it replaces."
              required
              {...PROSE}
              maxLength={2000}
              {...form.getInputProps("amendment_reason")}
            />
          )}
          <Commission form={form} />
          <Radio.Group label="Conclusion" {...form.getInputProps("kind")}>
            <Stack gap="xs" mt="xs">
              <Radio
                value="evaluated"
                label="Report a likelihood ratio"
                description={
                  usable.length === 0 &&
                  "This needs a finished analysis of the case as it now stands. See Analyses."
                }
                disabled={usable.length === 0}
              />
              <Radio value="none" label="Report that no evaluation was possible" />
            </Stack>
          </Radio.Group>
          {form.values.kind === "evaluated" ? (
            <>
              <Checkbox.Group
                label="Analyses that the conclusion rests on"
                description="The report lists all the others too, with their outcomes."
                {...form.getInputProps("analysis_ids")}
                value={chosen}
              >
                <Stack gap="xs" my="xs">
                  {analyses.map((analysis) => (
                    <Checkbox
                      key={analysis.id}
                      value={analysis.id}
                      label={`Analysis ${analysis.number}: ${analysis.outcome}`}
                      description={analysis.unusable ?? analysis.method}
                      disabled={!!analysis.unusable}
                    />
                  ))}
                </Stack>
              </Checkbox.Group>
              <Textarea
                label="Why the population and the conditions represent the case"
                description="Your own judgement: the speakers, their language and style, and the channels. The report cannot be sent without it, and its reviewer confirms it."
                {...PROSE}
                {...form.getInputProps("judgement")}
              />
            </>
          ) : (
            <Textarea
              label="Why no evaluation was possible"
              required
              {...PROSE}
              {...form.getInputProps("no_evaluation_reason")}
            />
          )}
          <Textarea
            label="Background"
            description="The information that you were given."
            {...PROSE}
            {...form.getInputProps("background")}
          />
          <Textarea
            label="Your remarks"
            description="What you heard, and anything else that bears on the result. Speak of how probable the evidence is, never of who was speaking."
            {...PROSE}
            {...form.getInputProps("remarks")}
          />
          <OwnSections form={form} />
          <ErrorAlert error={start.error ?? edit.error} />
          <Group gap="xs">
            <Button type="submit" loading={start.isPending || edit.isPending}>
              Save and read the draft
            </Button>
            {report && typed && (
              <ConfirmButton
                title="Discard what you typed?"
                message="The report stays as it was last saved."
                onConfirm={done}
              >
                Discard my changes
              </ConfirmButton>
            )}
            {report && !typed && (
              <Button variant="default" onClick={done}>
                Cancel
              </Button>
            )}
          </Group>
        </Stack>
      </form>
    </Section>
  );
}
