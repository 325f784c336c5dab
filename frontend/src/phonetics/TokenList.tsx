import { Checkbox, Stack, Text } from "@mantine/core";
import { useState } from "react";

import { DataTable } from "../components/DataTable";
import { Pager } from "../components/Pager";
import { usePaging } from "../components/usePaging";
import type { EditorContext } from "../exhibits/plugins";
import { milliseconds, type Rule, tokenKey, unsuitable } from "./rules";
import { TokenRow } from "./TokenRow";

interface Props {
  editor: EditorContext;
  label: string;
  /** Of the system that uses this label by default. */
  rule?: Rule;
}

export function TokenList({ editor, label, rule }: Props) {
  const paging = usePaging(8);
  const [everything, setEverything] = useState(false);
  const all = editor.tokens
    .filter((token) => token.label === label)
    .map((token) => ({ token, fault: unsuitable(token, editor.speech, rule) }));
  const suitable = all.filter((each) => !each.fault);
  const rejected = suitable.filter((each) => each.token.rejected).length;
  const listed = everything ? all : suitable;
  const { offset, limit } = paging.query;
  const withTracks = rule?.system !== "nasals";
  return (
    <Stack gap="xs">
      <Text size="sm" role="status">
        <b>
          {suitable.length - rejected} kept, {rejected} rejected.
        </b>{" "}
        {rule
          ? `The ${rule.system} system uses tokens of ${milliseconds(rule.min_duration_s)} or more, and needs at least ${rule.min_tokens}.`
          : "These are measured only if an analysis names this label."}
      </Text>
      {all.length > suitable.length && (
        <Checkbox
          label={`Also list the ${all.length - suitable.length} that cannot be used`}
          checked={everything}
          onChange={(event) => {
            setEverything(event.target.checked);
            paging.setPage(1);
          }}
        />
      )}
      {listed.length > 0 && (
        <div>
          <DataTable
            label={`Tokens of ${label}`}
            head={["Time", "State", "", ...(withTracks ? ["Formants, start to end"] : [])]}
          >
            {listed.slice(offset, offset + limit).map((each) => (
              <TokenRow key={tokenKey(each.token)} {...each} {...{ editor, withTracks }} />
            ))}
          </DataTable>
          <Pager paging={paging} total={listed.length} />
        </div>
      )}
    </Stack>
  );
}
