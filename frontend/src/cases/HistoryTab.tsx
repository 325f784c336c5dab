import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../api/client";
import { AuditTable } from "../audit/AuditTable";
import { Loaded } from "../components/Loaded";
import { Pager } from "../components/Pager";
import { Section } from "../components/Section";
import { useMainPaging } from "../components/usePaging";
import { useCase } from "./useCase";

export default function HistoryTab() {
  const paging = useMainPaging();
  const history = api.useQuery(
    "get",
    "/api/cases/{case_id}/history",
    { params: { path: { case_id: useCase().id }, query: paging.query } },
    { placeholderData: keepPreviousData, refetchOnMount: "always" },
  );
  return (
    <Section
      title="History"
      description="Every change and download in this case, newest first. Nobody can edit or remove an entry."
    >
      <Loaded query={history}>
        {({ items, total }) => (
          <>
            <AuditTable events={items} />
            <Pager paging={paging} total={total} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
