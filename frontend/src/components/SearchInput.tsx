import { TextInput, type TextInputProps } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";

export function SearchInput(props: TextInputProps) {
  return (
    <TextInput type="search" leftSection={<IconSearch size={16} />} maxLength={200} {...props} />
  );
}
