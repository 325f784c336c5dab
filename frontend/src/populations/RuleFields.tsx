import { CloseButton, Group, MultiSelect, Select, Text, TextInput } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "../api/client";
import { NumberField } from "../components/NumberField";
import { attributeLabel, capitalised } from "./words";

type Rule = Schemas["Rule"];
type Attribute = Schemas["PopulationAttribute"];

interface Props {
  rule: Rule;
  /** Missing if no recording has the attribute any more. */
  attribute: Attribute | undefined;
  onChange: (rule: Rule) => void;
  onRemove: () => void;
}

export function RuleFields({ rule, attribute, onChange, onRemove }: Props) {
  const label = capitalised(attributeLabel(rule.attribute));
  const kind = attribute?.kind ?? "text";
  const fields = { rule, label, onChange, isDate: kind === "date" };
  return (
    <Group role="group" aria-label={`Filter by ${label}`} gap="xs" align="flex-start" wrap="nowrap">
      <Group gap="xs" flex={1} miw={0} maw={860}>
        <Text size="sm" fw={600} miw={110}>
          <bdi>{label}</bdi>
        </Text>
        <Select
          aria-label={`${label}: keep or leave out`}
          w={96}
          data={["is", "is not"]}
          allowDeselect={false}
          value={rule.exclude ? "is not" : "is"}
          onChange={(chosen) => onChange({ ...rule, exclude: chosen === "is not" })}
        />
        {kind !== "text" && (
          <>
            <Bound {...fields} end="at_least" />
            <Bound {...fields} end="at_most" />
          </>
        )}
        {(kind === "text" || kind === "number") && (
          <Values rule={rule} label={label} attribute={attribute} onChange={onChange} />
        )}
      </Group>
      <CloseButton size="lg" aria-label={`Remove the filter by ${label}`} onClick={onRemove} />
    </Group>
  );
}

function Values({ rule, label, attribute, onChange }: Omit<Props, "onRemove"> & { label: string }) {
  const [typed, setTyped] = useState("");
  const chosen = rule.values ?? [];
  const listed = attribute?.values.map((each) => each.value) ?? [];
  // Of very many values only the most frequent are listed, so any other can be typed.
  const unlisted =
    typed.trim() && listed.length < (attribute?.distinct_values ?? 0) ? [typed.trim()] : [];
  return (
    <MultiSelect
      aria-label={`${label}: values`}
      placeholder={chosen.length ? "or…" : "any value"}
      flex="1 1 200px"
      searchable
      maxLength={200}
      searchValue={typed}
      onSearchChange={setTyped}
      nothingFoundMessage="No recording has that value"
      data={[...new Set([...listed, ...chosen, ...unlisted])]}
      value={chosen}
      onChange={(values) => onChange({ ...rule, values })}
    />
  );
}

interface BoundProps extends Pick<Props, "rule" | "onChange"> {
  label: string;
  end: "at_least" | "at_most";
  isDate: boolean;
}

function Bound({ rule, label, end, isDate, onChange }: BoundProps) {
  const word = end === "at_least" ? "from" : "to";
  const name = `${label}: ${word}`;
  const change = (bound: string | number | null) => onChange({ ...rule, [end]: bound });
  return (
    <Group gap={6} wrap="nowrap">
      <Text size="sm" aria-hidden>
        {word}
      </Text>
      {isDate ? (
        <TextInput
          aria-label={name}
          value={rule[end] ?? ""}
          type="date"
          max="9999-12-31"
          onChange={({ currentTarget: { value } }) => change(value || null)}
        />
      ) : (
        <NumberField
          aria-label={name}
          w={84}
          optional
          placeholder=""
          value={Number(rule[end] ?? NaN)}
          onChange={(bound) => change(Number.isNaN(bound) ? null : bound)}
        />
      )}
    </Group>
  );
}
