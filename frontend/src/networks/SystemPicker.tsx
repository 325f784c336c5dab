import { Checkbox, Stack, TagsInput } from "@mantine/core";
import { api } from "../api/client";
import { Loaded } from "../components/Loaded";

type Labels = Record<string, string[]>;

interface Props {
  /** Null is the default. */
  value: string[] | null;
  onChange: (names: string[]) => void;
  /** Each phonetic system's token labels, where they are not its defaults. */
  labels?: Labels;
  onLabelsChange?: (labels: Labels) => void;
}

export function SystemPicker({ value: given, onChange, labels = {}, onLabelsChange }: Props) {
  const relabel = (name: string, tags: string[]) => {
    const kept = Object.entries({ ...labels, [name]: tags }).filter(([, own]) => own.length > 0);
    onLabelsChange?.(Object.fromEntries(kept));
  };
  return (
    <Loaded query={api.useQuery("get", "/api/systems")}>
      {(systems) => (
        <Stack gap="sm" role="group" aria-label="Systems">
          {systems.map(({ name, description, is_default, unavailable, labels: defaults }) => {
            const value =
              given ?? systems.filter((each) => each.is_default).map((each) => each.name);
            const chosen = value.includes(name);
            return (
              <div key={name}>
                <Checkbox
                  label={is_default ? `${name} (default)` : name}
                  description={unavailable ?? description}
                  checked={chosen}
                  onChange={() =>
                    onChange(chosen ? value.filter((each) => each !== name) : [...value, name])
                  }
                  disabled={unavailable !== null && !chosen}
                  styles={{ label: { fontWeight: 600 } }}
                />
                {chosen && defaults && onLabelsChange && (
                  <TagsInput
                    ml={32}
                    mt={4}
                    label={`Token labels for ${name}`}
                    description={`As your annotations spell them. Leave it empty for ${defaults.join(", ")}.`}
                    maxTags={50}
                    isDuplicate={(tag, tags) => tags.includes(tag)}
                    value={labels[name] ?? []}
                    onChange={(tags) => relabel(name, tags)}
                  />
                )}
              </div>
            );
          })}
        </Stack>
      )}
    </Loaded>
  );
}
