import { Accordion, Fieldset, MultiSelect, Radio, Select, SimpleGrid, Stack } from "@mantine/core";
import { api, type Schemas } from "../api/client";
import { Section } from "../components/Section";
import { EVERYONE } from "../populations/filters";
import { type Populations, PopulationSelect } from "../populations/PopulationSelect";
import { PopulationFilter } from "../populations/PopulationFilter";
import { forPopulation, SIDES, type StepProps } from "./plan";

interface Props extends StepProps {
  populations: Populations;
  preview: Schemas["SetupPreview"] | undefined;
  relevant?: string;
}

const NOT_FOR_PAIRING = ["speaker", "session", "condition", "date"];

export function PopulationStep({ plan, change, populations, preview, relevant }: Props) {
  const attributes = api.useQuery(
    "get",
    "/api/populations/{population_id}/attributes",
    { params: { path: { population_id: plan.population_id ?? "" } } },
    { enabled: !!plan.population_id },
  );
  const styles = attributes.data?.find((each) => each.name === "style")?.values ?? [];
  const chosenSplit = plan.test_filter !== null || plan.training_population_id !== null;
  return (
    <Section
      title="2. Population"
      description={`Select speakers who stand for the relevant population${relevant ? `: ${relevant}` : ""}.`}
    >
      <Stack>
        <PopulationSelect
          label="Population"
          populations={populations}
          value={plan.population_id}
          onChange={(id) => change(forPopulation(id))}
        />
        {plan.population_id && (
          <>
            <PopulationFilter
              populationId={plan.population_id}
              value={plan.filter}
              onChange={(filter) => change({ filter })}
            />
            {styles.length > 1 && (
              <SimpleGrid cols={{ base: 1, sm: 2 }}>
                {SIDES.map(({ side, label }) => (
                  <Select
                    key={side}
                    label={`${label} speaking style`}
                    description="Choose the style nearest the exhibit's"
                    allowDeselect={false}
                    data={[
                      { value: "", label: "Any style" },
                      ...styles.map(({ value }) => ({ value, label: value })),
                    ]}
                    value={plan[`${side}_style`] ?? preview?.styles[side] ?? ""}
                    onChange={(style) => change({ [`${side}_style`]: style })}
                  />
                ))}
              </SimpleGrid>
            )}
            <Accordion variant="contained" defaultValue={chosenSplit ? "split" : null}>
              <Accordion.Item value="split">
                <Accordion.Control fz="sm">Training, testing and pairing</Accordion.Control>
                <Accordion.Panel>
                  <Stack>
                    <Split plan={plan} change={change} populations={populations} />
                    <MultiSelect
                      label="Pair recordings only if they agree in"
                      description="Telling a man from a woman is easy, so such pairs would flatter the system."
                      data={(attributes.data ?? [])
                        .filter(({ name }) => !NOT_FOR_PAIRING.includes(name))
                        .map(({ name, label }) => ({ value: name, label }))}
                      placeholder={
                        plan.match === null && !preview?.match.length ? "Sex, if it varies" : ""
                      }
                      value={plan.match ?? preview?.match ?? []}
                      onChange={(match) => change({ match })}
                    />
                  </Stack>
                </Accordion.Panel>
              </Accordion.Item>
            </Accordion>
          </>
        )}
      </Stack>
    </Section>
  );
}

function Split({ plan, change, populations }: StepProps & { populations: Populations }) {
  const { test_filter, training_population_id } = plan;
  const way =
    training_population_id !== null
      ? "other"
      : test_filter
        ? "chosen"
        : plan.rotate
          ? "automatic"
          : "split";
  return (
    <>
      <Radio.Group
        label="Who trains the system, and who tests it"
        description="Nobody is tested by a system that they trained."
        value={way}
        onChange={(next) =>
          change({
            test_filter: next === "chosen" ? EVERYONE : null,
            training_population_id: next === "other" ? "" : null,
            training_filter: EVERYONE,
            rotate: next !== "split",
          })
        }
      >
        <Stack gap="xs" mt="xs">
          <Radio
            value="automatic"
            label="Decide for me"
            description="Many speakers are split. Few are rotated through several systems, so that all of them test."
          />
          <Radio
            value="split"
            label="Always split the speakers"
            description="Quicker, but a small population then supports less."
          />
          <Radio
            value="chosen"
            label="I choose the test speakers"
            description="The rest train the system."
          />
          <Radio
            value="other"
            label="Train on another population"
            description="Keeps a small relevant population whole, for calibration and testing."
          />
        </Stack>
      </Radio.Group>
      {test_filter && plan.population_id && (
        <Fieldset legend="Test speakers">
          <PopulationFilter
            populationId={plan.population_id}
            value={test_filter}
            onChange={(filter) => change({ test_filter: filter })}
          />
        </Fieldset>
      )}
      {training_population_id !== null && (
        <PopulationSelect
          label="Training population"
          populations={populations}
          value={training_population_id}
          onChange={(id) => change({ training_population_id: id, training_filter: EVERYONE })}
        />
      )}
      {training_population_id && (
        <Fieldset legend="Training speakers">
          <PopulationFilter
            populationId={training_population_id}
            value={plan.training_filter}
            onChange={(filter) => change({ training_filter: filter })}
          />
        </Fieldset>
      )}
    </>
  );
}
