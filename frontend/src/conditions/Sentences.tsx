import { List } from "@mantine/core";

import type { Condition } from "./steps";

export function Sentences({ condition }: { condition: Condition }) {
  return (
    <List type="ordered" size="sm" style={{ overflowWrap: "anywhere" }}>
      {condition.sentences.map((sentence, index) => (
        <List.Item key={index}>{sentence}</List.Item>
      ))}
    </List>
  );
}
