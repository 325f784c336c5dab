import { Group, Pagination, Text } from "@mantine/core";

import { formatCount } from "./format";
import type { Paging } from "./usePaging";

export function Pager({ paging, total }: { paging: Paging; total: number }) {
  const { page, setPage, size, query } = paging;
  if (total <= size && page === 1) return null;
  const [first, last] = [query.offset + 1, query.offset + size].map((n) => Math.min(n, total));
  return (
    <Group justify="space-between" mt="md">
      <Text size="sm" c="dimmed">
        {formatCount(first)}–{formatCount(last)} of {formatCount(total)}
      </Text>
      <Pagination
        size="sm"
        total={Math.max(page, Math.ceil(total / size))}
        value={page}
        onChange={setPage}
        getControlProps={(control) => ({ "aria-label": `Go to the ${control} page` })}
      />
    </Group>
  );
}
