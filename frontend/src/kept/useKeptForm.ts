import { useForm, type UseFormInput } from "@mantine/form";
import { useState } from "react";

import { ApiError } from "../api/client";
import { forget, keep, kept } from "./store";

type Fields = Record<string, unknown>;

interface Typed {
  values: Fields;
  seen: Fields;
}

type Options<Values extends Fields> = UseFormInput<Values> & {
  initialValues: Values;
  /** For something that is saved as a whole new version, and never merged. */
  whole?: boolean;
};

function changesOf({ values, seen }: Typed): Fields {
  const differs = (name: string) => JSON.stringify(values[name]) !== JSON.stringify(seen[name]);
  return Object.fromEntries(Object.entries(values).filter(([name]) => differs(name)));
}

/** What was typed earlier, on top of what the other fields now hold. */
function resumed<Values extends Fields>(current: Values, earlier?: Typed, whole?: boolean) {
  const own = earlier && (whole ? earlier.values : changesOf(earlier));
  const then = Object.keys(own ?? {}).map((name) => [name, earlier?.seen[name]] as const);
  return { values: { ...current, ...own }, seen: { ...current, ...Object.fromEntries(then) } };
}

/**
 * A form whose typing is kept. Send its `seen` with a save, so that the server merges the save with
 * a colleague's, and give the mutation its `onError`. Call `forget` once it is saved or cancelled.
 */
export function useKeptForm<Values extends Fields>(
  key: string,
  { whole, ...options }: Options<Values>,
) {
  const [opening] = useState(() => resumed(options.initialValues, kept<Typed>(key), whole));
  const [seen, setSeen] = useState(opening.seen);
  const form = useForm<Values>({
    ...options,
    initialValues: opening.values,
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
    rebase(error.current, changesOf({ values: form.getValues(), seen }));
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
