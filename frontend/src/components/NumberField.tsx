import { TextInput, type TextInputProps } from "@mantine/core";
import { useState } from "react";

import { readNumber } from "./numbers";

interface Props extends Omit<TextInputProps, "value" | "onChange"> {
  value: number | null | undefined;
  /** NaN while the field holds no number. That reaches the server as null. */
  onChange: (value: number) => void;
  optional?: boolean;
  /** Whether 3,400 can only mean 3400, as it does in hertz. */
  thousands?: boolean;
}

export function NumberField({ value, onChange, optional, thousands, ...input }: Props) {
  const read = (text: string) =>
    readNumber(text, thousands ?? (typeof input.label === "string" && /\(Hz\)/.test(input.label)));
  const given = Number.isFinite(value) ? value : null;
  // What is typed stays while it is incomplete, like "-" or "1.", and never once another value applies.
  const [typing, setTyping] = useState<{ text: string; from: typeof given }>();
  const typed = typing && read(typing.text);
  const applies =
    typeof typed === "number"
      ? typed === given || (!typed && !given)
      : !given || given === typing?.from;
  const text = typing && applies ? typing.text : String(given ?? "");
  const fault = read(text);
  const error = typeof fault === "string" && !(optional && !text.trim()) ? fault : "";
  return (
    <TextInput
      placeholder={optional ? "None" : undefined}
      maxLength={16}
      {...input}
      ref={(element) => element?.setCustomValidity(error)}
      error={typing && error}
      value={text}
      onChange={({ target: { value: text } }) => {
        if (!/^[-−\d.,\s]*$/.test(text)) return;
        const number = read(text);
        setTyping({ text, from: given });
        onChange(typeof number === "number" ? number : NaN);
      }}
    />
  );
}
