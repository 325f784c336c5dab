import { NativeSelect, Stack, Switch, Text } from "@mantine/core";
import { useMemo, useState } from "react";

import { Loaded } from "../components/Loaded";
import { Section } from "../components/Section";
import type { EditorContext } from "../exhibits/plugins";
import { AddToken } from "./AddToken";
import { useFormantsShown, WIDEST_VIEW_S } from "./formants";
import { type Rule, ruleFor, useRules } from "./rules";
import { TokenList } from "./TokenList";

function Tokens({ editor, rules }: { editor: EditorContext; rules: Rule[] }) {
  const { tokens } = editor;
  const labels = useMemo(() => {
    const present = new Set(tokens.map((token) => token.label));
    const usual = rules.flatMap((rule) => rule.labels).filter((label) => present.has(label));
    return [...new Set([...usual, ...[...present].sort()])];
  }, [tokens, rules]);
  const [chosen, choose] = useState("");
  const label = labels.includes(chosen) ? chosen : labels[0];
  const options = labels.map((value) => {
    const rule = ruleFor(rules, value);
    return { value, label: rule ? `${value} (${rule.system} system)` : value };
  });
  return (
    <Stack>
      {label === undefined ? (
        <Text size="sm">
          This recording has no tokens.
          {!editor.readOnly && " Import a TextGrid with a tier of phones, or add them one by one."}
        </Text>
      ) : (
        <>
          <NativeSelect
            label="Speech sound"
            maw={260}
            data={options}
            value={label}
            onChange={(event) => choose(event.target.value)}
          />
          <TokenList key={label} editor={editor} label={label} rule={ruleFor(rules, label)} />
        </>
      )}
      {!editor.readOnly && <AddToken editor={editor} rules={rules} onAdded={choose} />}
    </Stack>
  );
}

export default function TokenPanel(editor: EditorContext) {
  const [shown, show] = useFormantsShown();
  return (
    <Section
      title="Tokens"
      description={
        <>
          A token is one labelled speech sound. Only the formants and nasals systems use them.
          Reject one that is mislabelled, overlapped or badly tracked: it stays on record, and is
          never measured. In a view of {WIDEST_VIEW_S} s or less, the spectrogram shows the first
          three formants as dots, and the measured F2 and F3 of vowel tokens as lines.
        </>
      }
      actions={
        <Switch
          label="Draw formants"
          checked={shown}
          onChange={(event) => show(event.target.checked)}
        />
      }
    >
      <Loaded query={useRules()}>{(rules) => <Tokens editor={editor} rules={rules} />}</Loaded>
    </Section>
  );
}
