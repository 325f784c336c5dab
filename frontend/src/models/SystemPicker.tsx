import { Checkbox, Stack } from "@mantine/core";
import { api } from "../api/client";
import { Loaded } from "../components/Loaded";

interface Props {
  value: string[];
  onChange: (names: string[]) => void;
}

export function SystemPicker({ value, onChange }: Props) {
  return (
    <Loaded query={api.useQuery("get", "/api/systems")}>
      {(systems) => (
        <Checkbox.Group aria-label="Systems" value={value} onChange={onChange}>
          <Stack gap="sm">
            {systems.map(({ name, description, is_default, unavailable }) => (
              <Checkbox
                key={name}
                value={name}
                label={is_default ? `${name} (default)` : name}
                description={unavailable ?? description}
                disabled={unavailable !== null && !value.includes(name)}
                styles={{ label: { fontWeight: 600 } }}
              />
            ))}
          </Stack>
        </Checkbox.Group>
      )}
    </Loaded>
  );
}
