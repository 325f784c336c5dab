import { Button, Group, NativeSelect, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { IconArrowsLeftRight, IconPlayerPlay, IconPlayerStop } from "@tabler/icons-react";
import { useState } from "react";
import { useSearchParams } from "react-router";

import { api } from "../api/client";
import { useCase } from "../cases/useCase";
import { Loaded } from "../components/Loaded";
import { type Marking, markingsOf } from "./exhibit";
import { ExhibitTitle } from "./ExhibitTitle";
import { ListeningSide, useMarkedSpeech } from "./ListeningSide";

const NAMES = ["a", "b"] as const;

/** `?a=` and `?b=` are the two markings. */
export default function ListeningPage() {
  const query = api.useQuery("get", "/api/cases/{case_id}/exhibits", {
    params: { path: { case_id: useCase().id } },
  });
  return (
    <Loaded query={query}>
      {(exhibits) => {
        const marked = markingsOf(exhibits).filter((each) => !each.not_ready);
        return marked.length > 1 ? (
          <Listening marked={marked} />
        ) : (
          <Text>Mark two speakers first, to hear them side by side.</Text>
        );
      }}
    </Loaded>
  );
}

function Listening({ marked }: { marked: Marking[] }) {
  const [search, setSearch] = useSearchParams();
  const choose = (name: string, side: string, not?: Marking) =>
    marked.find(({ id }) => id === search.get(name)) ??
    marked.find((each) => each.side === side && !each.control && each !== not) ??
    marked.find((each) => each !== not)!;
  const first = choose("a", "questioned");
  const sides = [useMarkedSpeech(first), useMarkedSpeech(choose("b", "known", first))] as const;
  const [turn, setTurn] = useState<0 | 1>(0);
  const { playing } = sides[turn];
  const hear = (place: 0 | 1, fromS?: number) => {
    sides[place ? 0 : 1].pause();
    setTurn(place);
    sides[place].play(fromS);
  };
  const toggle = () => (playing ? sides[turn].pause() : hear(turn));
  const swap = () => hear(turn ? 0 : 1);
  useHotkeys(
    [
      ["T", swap],
      ["B", () => hear(turn, sides[turn].earlier())],
    ],
    ["INPUT", "TEXTAREA"],
  );
  useHotkeys([["Space", toggle]], ["INPUT", "TEXTAREA", "SELECT", "BUTTON", "A"]);
  const options = marked.map(({ id, speaker, exhibit }) => ({
    value: id,
    label: `${speaker}, in ${[exhibit.label, exhibit.reference].filter(Boolean).join(" · ")}`,
  }));
  return (
    <Stack>
      <Paper component="section" withBorder p="md">
        <Stack gap="xs">
          <ExhibitTitle>Side by side</ExhibitTitle>
          <Group gap="xs">
            <Button
              onClick={toggle}
              w={110}
              leftSection={
                playing ? (
                  <IconPlayerStop size={16} aria-hidden />
                ) : (
                  <IconPlayerPlay size={16} aria-hidden />
                )
              }
            >
              {playing ? "Pause" : "Play"}
            </Button>
            <Button
              variant="default"
              onClick={swap}
              leftSection={<IconArrowsLeftRight size={16} aria-hidden />}
            >
              Switch (T)
            </Button>
            <Text size="sm" c="dimmed" flex="1 1 20rem">
              Only the marked speech plays, with both at one speech level. T switches, and each goes
              on where it was. Space pauses, and B goes back a little.
            </Text>
          </Group>
        </Stack>
      </Paper>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        {([0, 1] as const).map((place) => (
          <ListeningSide
            key={place}
            side={sides[place]}
            current={turn === place}
            onHear={(fromS) => hear(place, fromS)}
          >
            <NativeSelect
              label={place ? "Voice B" : "Voice A"}
              data={options}
              value={sides[place].marked.id}
              onChange={({ target }) => {
                const ids = sides.map((each, n) => [
                  NAMES[n]!,
                  n === place ? target.value : each.marked.id,
                ]);
                setSearch(Object.fromEntries(ids), { replace: true });
              }}
            />
          </ListeningSide>
        ))}
      </SimpleGrid>
    </Stack>
  );
}
