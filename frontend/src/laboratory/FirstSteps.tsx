import { Anchor, Button, Group, List, Paper, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { Link, useMatch } from "react-router";

import { api } from "../api/client";
import { useUser } from "../api/session";

/** Tells an admin, above each main page, what a new laboratory needs before it can issue a report. */
export function FirstSteps() {
  const user = useUser();
  const onMainPage = useMatch("/:page") !== null;
  const [hidden, setHidden] = useLocalStorage({
    key: `first-steps-hidden-${user.id}`,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  if (hidden || !onMainPage || !user.roles.includes("admin")) return null;
  return <Remaining onHide={() => setHidden(true)} />;
}

function Remaining({ onHide }: { onHide: () => void }) {
  const laboratory = api.useQuery("get", "/api/laboratory").data;
  const populations = api.useQuery("get", "/api/populations", {
    params: { query: { limit: 500 } },
  }).data;
  const reviewers = api.useQuery("get", "/api/people", {
    params: { query: { role: "reviewer" } },
  }).data;
  const practitioners = api.useQuery("get", "/api/people", {
    params: { query: { role: "practitioner" } },
  }).data;
  if (!laboratory || !populations || !reviewers || !practitioners) return null;
  const steps = [
    {
      done: laboratory.name !== "",
      to: "/laboratory",
      label: "Name the laboratory",
      why: "The name heads every report.",
    },
    {
      done: populations.items.some((population) => population.recordings > 0),
      to: "/populations",
      label: "Bring in a population",
      why: "Every analysis is trained and tested on recordings of known speakers.",
    },
    {
      done: reviewers.some((reviewer) => practitioners.some(({ id }) => id !== reviewer.id)),
      to: "/accounts",
      label: "Add your colleagues",
      why: "A practitioner writes each report, and a different person reviews it.",
    },
  ].filter((step) => !step.done);
  if (steps.length === 0) return null;
  return (
    <Paper component="section" aria-label="First steps" withBorder bg="blue.0" p="sm" mb="lg">
      <Group justify="space-between" wrap="nowrap" mb={4}>
        <Text size="sm" fw={600}>
          Before the first report
        </Text>
        <Button size="compact-xs" variant="subtle" onClick={onHide}>
          Hide
        </Button>
      </Group>
      <List size="sm" spacing={4}>
        {steps.map(({ to, label, why }) => (
          <List.Item key={to}>
            <Anchor component={Link} to={to} inherit>
              {label}
            </Anchor>
            . {why}
          </List.Item>
        ))}
      </List>
    </Paper>
  );
}
