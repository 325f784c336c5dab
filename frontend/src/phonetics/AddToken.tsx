import { Autocomplete, Button, Group, Text } from "@mantine/core";
import { useState } from "react";

import { byStart, lengthS } from "../exhibits/editor/regions";
import type { EditorContext } from "../exhibits/plugins";
import { milliseconds, type Rule, ruleFor, unsuitable } from "./rules";

interface Props {
  editor: EditorContext;
  rules: Rule[];
  onAdded: (label: string) => void;
}

/** Why the selection cannot become a token with this label. */
function obstacle({ selection, speech, tokens }: EditorContext, rules: Rule[], label: string) {
  const longestS = Math.max(...rules.map((rule) => rule.max_duration_s));
  if (lengthS(selection) <= 0 || lengthS(selection) > longestS) {
    return "To add a token, select one speech sound above.";
  }
  if (!label) return "Give the token a label.";
  const rule = ruleFor(rules, label);
  if (rule && unsuitable({ ...selection, label, rejected: false }, [selection], rule)) {
    return `A token of ${label} needs ${milliseconds(rule.min_duration_s)} or more.`;
  }
  if (unsuitable({ ...selection, label, rejected: false }, speech)) {
    return "Mark this stretch as the speaker of interest first.";
  }
  const taken = tokens.some(
    (each) =>
      each.label === label &&
      (each.rejected
        ? each.start_s === selection.start_s && each.end_s === selection.end_s
        : each.start_s < selection.end_s && selection.start_s < each.end_s),
  );
  return taken
    ? `${label} is labelled here. To change its edges, reject it and select anew.`
    : null;
}

export function AddToken({ editor, rules, onAdded }: Props) {
  const suggestions = rules.map((rule) => rule.labels[0]!);
  const [typed, setTyped] = useState(suggestions[0] ?? "");
  const label = typed.trim().normalize();
  const reason = obstacle(editor, rules, label);
  const add = () => {
    const { start_s, end_s } = editor.selection;
    editor.setTokens([...editor.tokens, { start_s, end_s, label, rejected: false }].sort(byStart));
    onAdded(label);
  };
  return (
    <Group align="flex-end" gap="sm">
      <Autocomplete
        label="New token's label"
        w={150}
        maxLength={40}
        data={suggestions}
        filter={({ options }) => options}
        value={typed}
        onChange={setTyped}
      />
      <Button variant="default" disabled={reason !== null} onClick={add}>
        Add the selection as a token
      </Button>
      <Text size="sm" c="dimmed" pb={7}>
        {reason}
      </Text>
    </Group>
  );
}
