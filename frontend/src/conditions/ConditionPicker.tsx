import { Button, Group, NativeSelect, Stack, Text } from "@mantine/core";

import { api } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { Sentences } from "./Sentences";
import { inCase, SCOPES } from "./steps";
import { useEditor } from "./useEditor";

const AS_RECORDED = "as-recorded";

interface Props {
  label: string;
  /** Null is the default: inferred, or as recorded where there is nothing to infer from. */
  value: string | null;
  onChange: (value: string | null) => void;
  inferredFrom?: string;
  caseId?: string;
  exhibitId?: string | null;
  populationId?: string | null;
}

/** Chooses, proposes or edits the condition of one side. */
export function ConditionPicker({ label, value, onChange, caseId, inferredFrom, ...rest }: Props) {
  const exhibitId = rest.exhibitId || undefined;
  const place = { caseId, exhibitId, populationId: rest.populationId || undefined };
  const {
    data = [],
    error,
    isSuccess,
    isFetching,
  } = api.useQuery("get", "/api/conditions", { params: inCase(caseId) });
  const { editor, open, propose, proposingFrom } = useEditor(place, (saved) => onChange(saved.id));
  const chosen = data.find((condition) => condition.id === value);
  const groups = Object.entries(SCOPES).map(([scope, group]) => ({
    group,
    items: data
      .filter((condition) => condition.scope === scope)
      .map(({ id, name }) => ({ value: id, label: name })),
  }));
  const asRecorded = inferredFrom ? AS_RECORDED : "";
  const gone = isSuccess && !isFetching && !!value && value !== AS_RECORDED && !chosen;
  const plain = [
    ...(gone ? [{ value, label: "A condition that has been deleted", disabled: true }] : []),
    ...(inferredFrom ? [{ value: "", label: `Inferred from the ${inferredFrom}` }] : []),
    { value: asRecorded, label: "As recorded" },
  ];
  return (
    <Stack gap="xs">
      <NativeSelect
        label={label}
        data={[...plain, ...groups.filter(({ items }) => items.length)]}
        value={value ?? ""}
        error={gone && "Choose another."}
        onChange={(event) => onChange(event.target.value || null)}
      />
      <ErrorAlert error={error} />
      {chosen && <Sentences condition={chosen} />}
      {inferredFrom && !value && (
        <Text size="sm" c="dimmed">
          Room, microphone, noise, gain control, noise suppression and earlier codecs are estimated,
          each as a range.
        </Text>
      )}
      {(value ?? "") === asRecorded && (
        <Text size="sm" c="dimmed">
          Nothing is simulated. That is right only if the population was recorded in the same
          conditions as the {caseId ? "exhibit" : "cases that you have in mind"}.
        </Text>
      )}
      <Group gap="xs">
        {caseId && exhibitId && !chosen && (
          <Button
            variant="light"
            size="xs"
            loading={!!proposingFrom}
            onClick={() => propose(caseId, exhibitId)}
          >
            Listen and narrow
          </Button>
        )}
        <Button variant="default" size="xs" onClick={() => open(chosen ?? null)}>
          {chosen ? "Listen and edit" : "Build a condition"}
        </Button>
      </Group>
      {editor}
    </Stack>
  );
}
