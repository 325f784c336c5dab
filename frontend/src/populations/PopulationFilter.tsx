import { Button, Group, Menu, Select, Stack } from "@mantine/core";
import { IconFilterPlus } from "@tabler/icons-react";
import { useState } from "react";

import { api, type Schemas } from "../api/client";
import { Loaded } from "../components/Loaded";
import type { Filter } from "./filters";
import { RuleFields } from "./RuleFields";
import { about } from "./usePopulation";
import { capitalised } from "./words";

const MAX_RULES = 12;
const SESSIONS = [
  { value: "1", label: "Any number of sessions" },
  ...[2, 3, 4, 5].map((n) => ({ value: String(n), label: `Speakers with ${n} or more sessions` })),
];

interface Props {
  populationId: string;
  value: Filter;
  onChange: (filter: Filter) => void;
}

export function PopulationFilter({ populationId, value, onChange }: Props) {
  const attributes = api.useQuery("get", "/api/populations/{population_id}/attributes", {
    params: about(populationId),
  });
  const [removed, setRemoved] = useState(0); // no row inherits what was half typed in another
  const rules = value.rules ?? [];
  const setRules = (next: Schemas["Rule"][]) => onChange({ ...value, rules: next });
  return (
    <Loaded query={attributes}>
      {(known) => (
        <Stack gap="xs">
          {rules.map((rule, place) => (
            <RuleFields
              key={`${place} ${rule.attribute} ${removed}`}
              rule={rule}
              attribute={known.find((each) => each.name === rule.attribute)}
              onChange={(next) => setRules(rules.map((each, at) => (at === place ? next : each)))}
              onRemove={() => {
                setRemoved(removed + 1);
                setRules(rules.filter((_, at) => at !== place));
              }}
            />
          ))}
          <Group gap="xs">
            <Menu position="bottom-start" withinPortal={false}>
              <Menu.Target>
                <Button
                  variant="default"
                  leftSection={<IconFilterPlus size={16} />}
                  disabled={rules.length >= MAX_RULES}
                >
                  Filter by…
                </Button>
              </Menu.Target>
              <Menu.Dropdown mah={360} style={{ overflowY: "auto" }}>
                {known.map(({ name, label }) => (
                  <Menu.Item
                    key={name}
                    onClick={() => setRules([...rules, { attribute: name, values: [] }])}
                  >
                    <bdi>{capitalised(label)}</bdi>
                  </Menu.Item>
                ))}
              </Menu.Dropdown>
            </Menu>
            <Select
              aria-label="Sessions for each speaker"
              w={290}
              data={SESSIONS}
              allowDeselect={false}
              value={String(value.min_sessions ?? 1)}
              onChange={(chosen) => onChange({ ...value, min_sessions: Number(chosen ?? 1) })}
            />
          </Group>
        </Stack>
      )}
    </Loaded>
  );
}
