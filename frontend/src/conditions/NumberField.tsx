import { NumberInput, type NumberInputProps } from "@mantine/core";
import { useState } from "react";

interface Props extends Omit<NumberInputProps, "value" | "onChange"> {
  value: number | null | undefined;
  /** NaN while the field is empty, which reaches the server as null. */
  onChange: (value: number) => void;
  optional?: boolean;
}

/** Keeps what is typed, such as "-" or "1.", while its owner holds only numbers. */
export function NumberField({ value, onChange, optional, ...rest }: Props) {
  const [typed, setTyped] = useState<string | number>(value ?? "");
  return (
    <NumberInput
      hideControls
      clampBehavior="none"
      allowedDecimalSeparators={[".", ","]}
      error={typed === "" && !optional ? "Enter a number." : undefined}
      {...rest}
      value={typed}
      onChange={(next) => {
        setTyped(next);
        onChange(Number.parseFloat(String(next)));
      }}
    />
  );
}
