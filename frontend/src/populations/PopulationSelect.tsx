import { Select } from "@mantine/core";
import { api, type Schemas } from "../api/client";

export type Populations = Schemas["PopulationOut"][];

/** Those that have recordings. */
export function usePopulations() {
  return api.useQuery(
    "get",
    "/api/populations",
    { params: { query: { limit: 500 } } },
    { select: ({ items }) => items.filter((each) => each.recordings > 0) },
  );
}

interface Props {
  label: string;
  description?: string;
  populations: Populations;
  value: string | null;
  onChange: (id: string) => void;
}

export function PopulationSelect({ populations, value, onChange, ...words }: Props) {
  return (
    <Select
      {...words}
      placeholder="Choose one"
      allowDeselect={false}
      searchable
      data={populations.map(({ id, name, speakers }) => ({
        value: id,
        label: `${name} (${speakers} speakers)`,
      }))}
      value={value || null}
      onChange={(id) => id && onChange(id)}
    />
  );
}
