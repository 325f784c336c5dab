import { Button, Checkbox, Group, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { isNotEmpty } from "@mantine/form";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { api, type Schemas } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { Section } from "../components/Section";
import { useKeptForm } from "../kept/useKeptForm";
import { PropositionPair } from "./PropositionPair";

export type Details = Required<Schemas["CaseDetails"]>;

interface Props {
  /** What its typing is kept under. */
  name: string;
  initial: Details;
  action: string;
  saving: { isPending: boolean; error: unknown };
  onSave: (details: Details, seen: Details) => Promise<unknown>;
  onCancel: () => void;
}

export function CaseForm({ name, initial, action, saving, onSave, onCancel }: Props) {
  const form = useKeptForm(name, {
    initialValues: initial,
    validate: {
      reference: isNotEmpty("Give the laboratory's reference for this case"),
      title: isNotEmpty("Give the case a title"),
      relevant_population: isNotEmpty("Say who else the questioned speaker could be"),
      questioned_speaker: isNotEmpty("Say what to call this speaker"),
      known_speaker: isNotEmpty("Say what to call this speaker"),
    },
  });
  return (
    <form
      onSubmit={form.onSubmit(
        (values) => void onSave(values, form.seen).then(form.forget, form.onError),
      )}
      noValidate
    >
      <Stack>
        <Section title="The case">
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <TextInput
              label="Reference"
              required
              maxLength={200}
              {...form.getInputProps("reference")}
            />
            <TextInput label="Title" required maxLength={200} {...form.getInputProps("title")} />
          </SimpleGrid>
        </Section>
        <Section
          title="Propositions"
          description="The likelihood ratio weighs the recordings under two propositions. Their form is fixed; you name the people in them."
        >
          <Stack>
            <TextInput
              label="Relevant population"
              description="If the questioned speaker is not the suspect, what kind of speaker are they? Go by what can be heard on the questioned recording."
              placeholder="adult male speakers of Australian English"
              required
              maxLength={500}
              {...form.getInputProps("relevant_population")}
            />
            <SimpleGrid cols={{ base: 1, sm: 2 }}>
              <TextInput
                label="Questioned speaker"
                description="The person whose identity is in question, such as “the caller”"
                required
                maxLength={200}
                {...form.getInputProps("questioned_speaker")}
              />
              <TextInput
                label="Known speaker"
                description="The person whose identity is known, such as “the suspect”"
                required
                maxLength={200}
                {...form.getInputProps("known_speaker")}
              />
            </SimpleGrid>
            <Wording details={form.values} />
            <Checkbox
              label="I declare that the suspect is not among the speakers of the laboratory's population recordings"
              description="Needed before an analysis can start. It is recorded with your name and printed in the report."
              {...form.getInputProps("suspect_not_in_population", { type: "checkbox" })}
            />
          </Stack>
        </Section>
        <ErrorAlert error={saving.error} />
        <Group>
          <Button type="submit" loading={saving.isPending}>
            {action}
          </Button>
          <Button
            variant="default"
            onClick={() => {
              form.forget();
              onCancel();
            }}
          >
            Cancel
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

/** The server words the propositions, so the page shows exactly what a report will print. */
function Wording({ details }: { details: Details }) {
  const [settled] = useDebouncedValue(details, 250);
  const body = {
    questioned_speaker: settled.questioned_speaker.trim() || "[to be named]",
    known_speaker: settled.known_speaker.trim() || "[to be named]",
    relevant_population: settled.relevant_population.trim() || "[to be named]",
  };
  const wording = api.useQuery(
    "post",
    "/api/propositions",
    { body },
    { placeholderData: keepPreviousData },
  );
  return wording.data ? (
    <PropositionPair propositions={wording.data} />
  ) : (
    <Text c="dimmed">The propositions will appear here.</Text>
  );
}
