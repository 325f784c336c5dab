import { Fieldset, NativeSelect, SimpleGrid, Stack } from "@mantine/core";
import { api, type Schemas } from "../api/client";
import { NumberField } from "../components/NumberField";
import { Section } from "../components/Section";
import { ConditionPicker } from "../conditions/ConditionPicker";
import { type Sides, SIDES, type StepProps, withCase, withoutValues } from "./plan";

const NOT_ATTRIBUTES = ["speaker", "session", "condition"];
const SECONDS = { placeholder: "All that there is", optional: true };

export function CircumstancesStep({ plan, change }: StepProps) {
  const { data = [] } = api.useQuery(
    "get",
    "/api/populations/{population_id}/attributes",
    { params: { path: { population_id: plan.population_id } } },
    { enabled: plan.population_id !== "" },
  );
  const varied = data.filter(
    ({ name, kind, values }) =>
      kind !== "measure" && values.length > 1 && !NOT_ATTRIBUTES.includes(name),
  );
  const attribute = varied.find(({ name }) => name === plan.attribute);
  const mismatch = plan.kind === "mismatch";
  const limits = SIDES.flatMap(({ side }) => plan[`${side}_s`] ?? []);
  const fields = { attribute, populationId: plan.population_id };
  return (
    <Section
      title="3. Recordings"
      description={
        mismatch
          ? "Describe the cases that you have in mind, and then the other data that might stand in for them. Change one thing at a time, so that a difference has one cause."
          : "Describe the cases that you have in mind."
      }
    >
      <Stack>
        {varied.length > 0 && (
          <NativeSelect
            label="Choose each side's recordings by"
            data={[
              { value: "", label: "Nothing: use them all" },
              ...varied.map(({ name, label }) => ({ value: name, label })),
            ]}
            value={attribute?.name ?? ""}
            onChange={(event) =>
              change({
                attribute: event.currentTarget.value || "none",
                case: withoutValues(plan.case),
                other: withoutValues(plan.other),
              })
            }
          />
        )}
        <Fieldset legend="Like the case">
          <SideFields
            {...fields}
            sides={plan.case}
            onChange={(sides) => change(withCase(plan, sides))}
          />
        </Fieldset>
        {mismatch && (
          <Fieldset legend="Unlike the case">
            <SideFields {...fields} sides={plan.other} onChange={(other) => change({ other })} />
          </Fieldset>
        )}
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {plan.kind === "sessions" ? (
            <NumberField
              label="Speech on each side, at most (seconds)"
              description="Each session serves on both sides, so both have one amount."
              {...SECONDS}
              value={limits.length > 0 ? Math.min(...limits) : null}
              onChange={(value) => change({ questioned_s: value || null, known_s: value || null })}
            />
          ) : (
            SIDES.map(({ side, label }) => (
              <NumberField
                key={side}
                label={`${label} speech, at most (seconds)`}
                {...SECONDS}
                value={plan[`${side}_s`]}
                onChange={(value) => change({ [`${side}_s`]: value || null })}
              />
            ))
          )}
        </SimpleGrid>
      </Stack>
    </Section>
  );
}

interface Props {
  attribute: Schemas["PopulationAttribute"] | undefined;
  populationId: string;
  sides: Sides;
  onChange: (sides: Sides) => void;
}

function SideFields({ attribute, populationId, sides, onChange }: Props) {
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      {SIDES.map(({ side, label }) => {
        const change = (changes: Schemas["StudySide"]) =>
          onChange({ ...sides, [side]: { ...sides[side], ...changes } });
        return (
          <Stack key={side} gap="xs">
            {attribute && (
              <NativeSelect
                label={`${label} ${attribute.label.toLowerCase()}`}
                data={[
                  { value: "", label: "Any" },
                  ...attribute.values.map(({ value }) => ({ value, label: value })),
                ]}
                value={sides[side]?.value ?? ""}
                onChange={(event) => change({ value: event.currentTarget.value || null })}
              />
            )}
            <ConditionPicker
              label={`${label} condition`}
              value={sides[side]?.condition_id ?? null}
              onChange={(id) => change({ condition_id: id })}
              populationId={populationId}
            />
          </Stack>
        );
      })}
    </SimpleGrid>
  );
}
