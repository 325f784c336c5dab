import { Anchor, Radio, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, errorMessage, type Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import { Section } from "../components/Section";
import type { StepProps } from "../validations/plan";
import { missingRecordings, type Plan, requestOf } from "./plan";

type Method = Schemas["MethodSummary"];

interface Props extends StepProps<Plan> {
  /** The plan once typing has paused. */
  settled: Plan;
  methods: Method[];
}

export function MethodOffers({ plan, change, settled, methods }: Props) {
  const relevant = useCase().propositions.relevant_population;
  return (
    <Section
      title="Approved methods"
      description={`A method gives its ratios at once. Whether its speakers stand for this case's relevant population (${relevant}) is for you to judge.`}
    >
      <Radio.Group
        aria-label="Method"
        value={plan.method_id ?? ""}
        onChange={(id) => change({ method_id: id || null })}
      >
        <Stack gap="sm">
          {methods.map((method) => (
            <Offer key={method.id} method={method} plan={settled} />
          ))}
          <Radio value="" label="No method: validate for this case" />
        </Stack>
      </Radio.Group>
    </Section>
  );
}

function Offer({ method, plan }: { method: Method; plan: Plan }) {
  const { data, error, isEnabled } = api.useQuery(
    "post",
    "/api/cases/{case_id}/analyses/preview",
    {
      params: { path: { case_id: useCase().id } },
      body: requestOf({ ...plan, method_id: method.id }),
    },
    { enabled: missingRecordings(plan) === null },
  );
  const refusal = error ? errorMessage(error) : data?.refusal;
  const waiting = isEnabled ? "Testing the fit of the exhibits…" : "";
  return (
    <div>
      <Radio
        value={method.id}
        label={`${method.name}, version ${method.version}`}
        description={method.scope}
        disabled={!data || !!refusal}
        styles={{ label: { fontWeight: 600 }, description: { color: "inherit" } }}
      />
      <Text size="xs" ml={32} mt={4} aria-live="polite">
        {refusal
          ? `Not offered. ${refusal}`
          : data
            ? "Offered: exhibits of this case lie within its scope."
            : waiting}{" "}
        <Anchor
          component={Link}
          to={`/methods/${method.id}`}
          target="_blank"
          inherit
          underline="always"
        >
          Read its report
        </Anchor>
      </Text>
    </div>
  );
}
