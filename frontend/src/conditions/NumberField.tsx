import { TextInput } from "@mantine/core";
import { useState } from "react";

interface Props {
  label: string;
  value: number | null | undefined;
  /** NaN while the field holds no number. */
  onChange: (value: number) => void;
  optional?: boolean;
}

const parse = (text: string) => Number(text.trim().replace(",", ".").replace("−", "-") || NaN);

/** Takes a decimal point or comma, typed or pasted. An empty field reaches the server as null. */
export function NumberField({ label, value, onChange, optional }: Props) {
  const [typed, setTyped] = useState(String(value ?? ""));
  const fine = Number.isFinite(parse(typed)) || (optional && !typed.trim());
  return (
    <TextInput
      label={label}
      placeholder={optional ? "None" : undefined}
      maxLength={12}
      error={fine ? undefined : "Enter a number."}
      value={typed}
      onChange={({ target: { value: text } }) => {
        if (!/^[-−\d.,\s]*$/.test(text)) return;
        setTyped(text);
        onChange(parse(text));
      }}
    />
  );
}
