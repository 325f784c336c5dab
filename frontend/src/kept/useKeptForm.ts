import { useForm, type UseFormInput } from "@mantine/form";
import { useState } from "react";

import { ApiError } from "../api/client";
import { forget, keep, kept } from "./store";

type Fields = Record<string, unknown>;

/**
 * A form whose typing is kept. Send its `seen` with a save, so that the server merges the save with
 * a colleague's, and give the mutation its `onError`. Call `forget` once it is saved or cancelled.
 */
export function useKeptForm<Values extends Fields>(
  key: string,
  options: UseFormInput<Values> & { initialValues: Values },
) {
  const [earlier] = useState(() => kept<{ values: Values; seen: Values }>(key));
  const [seen, setSeen] = useState({ ...options.initialValues, ...earlier?.seen });
  const form = useForm<Values>({
    ...options,
    initialValues: { ...options.initialValues, ...earlier?.values },
    onValuesChange: (values) => keep(key, { values, seen }),
  });

  /** Goes on from the server's values, with the person's own changes on top. */
  const rebase = (current: Fields, own: Fields) => {
    const known = Object.entries(current).filter(([name]) => name in seen);
    const theirs = { ...seen, ...Object.fromEntries(known.map(([name, v]) => [name, v ?? ""])) };
    form.setValues({ ...theirs, ...own });
    setSeen(theirs);
    keep(key, { values: { ...theirs, ...own }, seen: theirs });
  };
  const onError = (error: unknown) => {
    if (!(error instanceof ApiError && error.current)) return;
    const changed = Object.entries(form.getValues()).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(seen[name]),
    );
    rebase(error.current, Object.fromEntries(changed));
  };
  return {
    ...form,
    seen,
    onError,
    forget: () => forget(key),
    /** For a form that stays open. */
    saved: (current: Fields) => {
      rebase(current, {});
      forget(key);
    },
  };
}
