import { Grid, Group, SimpleGrid, Stack, Textarea, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { Navigate, useSearchParams } from "react-router";
import { api, type Schemas } from "../api/client";
import { BeforeStart } from "../components/BeforeStart";
import { Loaded } from "../components/Loaded";
import { NumberField } from "../components/NumberField";
import { PageHeader } from "../components/PageHeader";
import { Section } from "../components/Section";
import { StartAfresh } from "../kept/StartAfresh";
import { useKeptPlan } from "../kept/useKeptPlan";
import {
  type Populations,
  PopulationSelect,
  usePopulations,
} from "../populations/PopulationSelect";
import { ConditionsStep } from "../validations/ConditionsStep";
import { firstSetup, missingInSetup, SIDES, type StepProps } from "../validations/plan";
import { PopulationStep } from "../validations/PopulationStep";
import { SetupCounts } from "../validations/SetupCounts";
import { SystemStep } from "../validations/SystemStep";
import { CRUMBS, useMayBuild } from "./method";

type Plan = Required<Schemas["MethodPlan"]>;

const BLANK = {
  name: "",
  scope: "",
  questioned_speech: { least_s: 5, most_s: 30 },
  known_speech: { least_s: 30, most_s: 30 },
  examples_population_id: null,
};

/** `?from=` starts from another method's plan, and so makes its next version. */
export default function NewMethodPage() {
  const from = useSearchParams()[0].get("from");
  const populations = usePopulations();
  const earlier = api.useQuery(
    "get",
    "/api/methods/{method_id}",
    { params: { path: { method_id: from ?? "" } } },
    { enabled: from !== null },
  );
  if (!useMayBuild()) return <Navigate to="/methods" replace />;
  const builder = (plan?: Schemas["MethodPlan"]) => (
    <Loaded query={populations}>
      {(own) => <Builder initial={{ ...BLANK, ...firstSetup(own), ...plan }} populations={own} />}
    </Loaded>
  );
  return (
    <Stack>
      <PageHeader title="New method" crumbs={CRUMBS} />
      {from ? <Loaded query={earlier}>{({ plan }) => builder(plan)}</Loaded> : builder()}
    </Stack>
  );
}

function infers(plan: Plan): boolean {
  return SIDES.some(({ side }) => plan[`${side}_condition_id`] === null);
}

function missing(plan: Plan): string | null {
  if (!plan.name.trim() || !plan.scope.trim()) return "Give the method a name and a scope.";
  const ranges = SIDES.map(({ side }) => plan[`${side}_speech`]);
  if (ranges.some(({ least_s, most_s }) => least_s < 2 || most_s < least_s || most_s > 600)) {
    return "Each range of speech must rise, and lie within 2 to 600 s.";
  }
  if (infers(plan) && !plan.examples_population_id) {
    return missingInSetup(plan) ?? "Choose example recordings, or state both conditions.";
  }
  return missingInSetup(plan);
}

function Builder({ initial, populations }: { initial: Plan; populations: Populations }) {
  const { plan, change, startAfresh, onStarted: onSuccess } = useKeptPlan(initial, "/methods");
  const step = { plan, change };
  const [settled] = useDebouncedValue(plan, 300);
  const preview = api.useQuery(
    "post",
    "/api/methods/preview",
    { body: settled },
    { enabled: missing(settled) === null, placeholderData: keepPreviousData },
  );
  const build = api.useMutation("post", "/api/methods", { meta: { inline: true } });
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 8 }}>
        <Stack>
          <StartAfresh onClick={startAfresh} />
          <Scope {...step} />
          <PopulationStep {...step} populations={populations} preview={preview.data} />
          <ConditionsStep {...step}>
            {infers(plan) && (
              <PopulationSelect
                label="Example recordings"
                description="A population of a few recordings through such channels. Its column “condition” says which side each is for."
                populations={populations}
                value={plan.examples_population_id}
                onChange={(examples_population_id) => step.change({ examples_population_id })}
              />
            )}
          </ConditionsStep>
          <SystemStep {...step} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 4 }}>
        <BeforeStart
          missing={missing(plan)}
          preview={preview.data}
          checking={plan !== settled || preview.isFetching}
          error={preview.error ?? build.error}
          action="Validate the method"
          starting={build.isPending}
          onStart={() => build.mutate({ body: plan }, { onSuccess })}
          note="No case can use it until a reviewer, other than you, has approved it."
        >
          <SetupCounts preview={preview.data} />
        </BeforeStart>
      </Grid.Col>
    </Grid>
  );
}

function Scope({ plan, change }: StepProps<Plan>) {
  return (
    <Section
      title="1. Scope"
      description="The system is validated at several amounts of speech across each range."
    >
      <Stack>
        <TextInput
          label="Name"
          description="A name that is taken makes the next version of that method."
          required
          maxLength={200}
          value={plan.name}
          onChange={(event) => change({ name: event.currentTarget.value })}
        />
        <Textarea
          label="The kind of case that it is for"
          description="With its relevant population. Practitioners choose it by these words, and reports print them."
          placeholder="Intercepted mobile calls against police interviews, of adult male speakers of Welsh"
          required
          autosize
          minRows={2}
          maxLength={2000}
          value={plan.scope}
          onChange={(event) => change({ scope: event.currentTarget.value })}
        />
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {SIDES.map(({ side, label }) => (
            <Group key={side} grow align="end">
              {(["least", "most"] as const).map((end) => (
                <NumberField
                  key={end}
                  label={`${label} speech, ${end} (s)`}
                  value={plan[`${side}_speech`][`${end}_s`] || null}
                  onChange={(value) =>
                    change({
                      [`${side}_speech`]: {
                        ...plan[`${side}_speech`],
                        [`${end}_s`]: value || 0,
                      },
                    })
                  }
                />
              ))}
            </Group>
          ))}
        </SimpleGrid>
      </Stack>
    </Section>
  );
}
