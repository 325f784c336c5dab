import { Box, Button, Stack, Text } from "@mantine/core";
import { Link, Route, Routes } from "react-router";

import { api } from "../api/client";
import { useCase } from "../cases/useCase";
import { Loaded } from "../components/Loaded";
import { Pager } from "../components/Pager";
import { Section } from "../components/Section";
import { usePaging } from "../components/usePaging";
import { ConfirmAll } from "./ConfirmAll";
import { type Exhibit, markingsOf, type Side } from "./exhibit";
import { ExhibitCard } from "./ExhibitCard";
import { Uploads } from "./Uploads";
import EditorPage from "./editor/EditorPage";
import LanesPage from "./lanes/LanesPage";
import ListeningPage from "./ListeningPage";

const SIDES: Record<Side, { title: string; description: string }> = {
  questioned: {
    title: "Questioned recordings",
    description: "The voice whose identity is in question, such as an intercepted call.",
  },
  known: {
    title: "Known recordings",
    description:
      "A suspect’s voice beyond dispute, such as a police interview. Each is taken for another suspect’s, until you say whose it is.",
  },
};

const MOST_UNFOLDED = 4;

export default function ExhibitsTab() {
  return (
    <Routes>
      <Route index element={<ExhibitList />} />
      <Route path="listen" element={<ListeningPage />} />
      <Route path=":exhibitId" element={<EditorPage />} />
      <Route path=":exhibitId/lanes" element={<LanesPage />} />
    </Routes>
  );
}

function ExhibitList() {
  const editable = useCase().can_edit;
  const query = api.useQuery("get", "/api/cases/{case_id}/exhibits", {
    params: { path: { case_id: useCase().id } },
  });
  return (
    <Loaded query={query}>
      {(exhibits) => (
        <Stack>
          {editable && <ConfirmAll exhibits={exhibits} />}
          <SideSection side="questioned" exhibits={exhibits} />
          <SideSection side="known" exhibits={exhibits} />
          {markingsOf(exhibits).filter((each) => each.marking).length > 1 && (
            <Button component={Link} to="listen" variant="default" w="fit-content">
              Listen side by side
            </Button>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

function SideSection({ side, exhibits }: { side: Side; exhibits: Exhibit[] }) {
  const editable = useCase().can_edit;
  const paging = usePaging();
  const own = exhibits.filter((exhibit) => exhibit.side === side);
  return (
    <Box role="region" aria-label={SIDES[side].title}>
      <Section {...SIDES[side]}>
        <Stack gap="xs">
          {paging.slice(own).map((exhibit) => (
            <ExhibitCard key={exhibit.id} exhibit={exhibit} folded={own.length > MOST_UNFOLDED} />
          ))}
          <Pager paging={paging} total={own.length} />
          {editable && <Uploads side={side} first={!own.length} />}
          {!editable && !own.length && <Text size="sm">None has been added.</Text>}
        </Stack>
      </Section>
    </Box>
  );
}
