import { Accordion, Fieldset, MultiSelect, Radio, Select, SimpleGrid, Stack } from "@mantine/core";
import { api, type Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import { Section } from "../components/Section";
import { EVERYONE } from "../populations/filters";
import { PopulationFilter } from "../populations/PopulationFilter";
import { forPopulation, SIDES, type StepProps } from "./plan";

type Populations = Schemas["PopulationOut"][];

interface Props extends StepProps {
  populations: Populations;
  preview: Schemas["AnalysisPreview"] | undefined;
}

const NOT_FOR_PAIRING = ["speaker", "session", "condition", "date"];

function choices(populations: Populations) {
  return populations.map(({ id, name, speakers }) => ({
    value: id,
    label: `${name} (${speakers} speakers)`,
  }));
}

export function PopulationStep({ plan, change, populations, preview }: Props) {
  const relevant = useCase().propositions.relevant_population;
  const attributes = api.useQuery(
    "get",
    "/api/populations/{population_id}/attributes",
    { params: { path: { population_id: plan.population_id } } },
    { enabled: plan.population_id !== "" },
  );
  const styles = attributes.data?.find((each) => each.name === "style")?.values ?? [];
  const chosenSplit = plan.test_filter !== null || plan.training_population_id !== null;
  return (
    <Section
      title="2. Population"
      description={`Select speakers who stand for the relevant population: ${relevant}.`}
    >
      <Stack>
        <Select
          label="Population"
          placeholder="Choose one"
          allowDeselect={false}
          searchable
          data={choices(populations)}
          value={plan.population_id || null}
          onChange={(id) => id && change(forPopulation(id))}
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
  const way = training_population_id !== null ? "other" : test_filter ? "chosen" : "automatic";
  return (
    <>
      <Radio.Group
        label="Who trains the system, and who tests it"
        description="Nobody does both."
        value={way}
        onChange={(next) =>
          change({
            test_filter: next === "chosen" ? EVERYONE : null,
            training_population_id: next === "other" ? "" : null,
            training_filter: EVERYONE,
          })
        }
      >
        <Stack gap="xs" mt="xs">
          <Radio value="automatic" label="Split the speakers for me" />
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
      {test_filter && (
        <Fieldset legend="Test speakers">
          <PopulationFilter
            populationId={plan.population_id}
            value={test_filter}
            onChange={(filter) => change({ test_filter: filter })}
          />
        </Fieldset>
      )}
      {training_population_id !== null && (
        <Select
          label="Training population"
          placeholder="Choose one"
          allowDeselect={false}
          data={choices(populations)}
          value={training_population_id || null}
          onChange={(id) => id && change({ training_population_id: id, training_filter: EVERYONE })}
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
