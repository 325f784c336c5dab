import type { ComponentProps, ReactNode } from "react";
import { DataTable } from "./DataTable";
import { Pager } from "./Pager";
import type { Paging } from "./usePaging";

interface Props extends Omit<ComponentProps<typeof DataTable>, "children"> {
  paging: Paging;
  total: number;
  children: ReactNode;
}

export function PagedTable({ paging, total, ...table }: Props) {
  return (
    <div>
      <DataTable {...table} />
      <Pager paging={paging} total={total} />
    </div>
  );
}
