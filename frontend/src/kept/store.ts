/**
 * What people have typed and not yet saved. It outlives a change of page, a reload and an expired
 * login. It belongs to one browser tab and one person, and goes when they log out.
 */

import { useSyncExternalStore } from "react";

const OWNER = "kept for";
const listeners = new Set<() => void>();
const values = new Map<string, unknown>();

export function kept<Value>(key: string): Value | undefined {
  if (!values.has(key)) {
    const stored = sessionStorage.getItem(key);
    values.set(key, stored === null ? undefined : JSON.parse(stored));
  }
  return values.get(key) as Value | undefined;
}

export function keep(key: string, value: unknown): void {
  values.set(key, value);
  sessionStorage.removeItem(key);
  try {
    if (value !== undefined) sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Past the browser's quota, it lasts only until a reload.
  }
  listeners.forEach((tell) => tell());
}

export function forget(key: string): void {
  keep(key, undefined);
}

/** Drops whatever anybody else left. */
export function keepFor(userId: string | null): void {
  if (sessionStorage.getItem(OWNER) === userId) return;
  sessionStorage.clear();
  values.clear();
  if (userId) sessionStorage.setItem(OWNER, userId);
}

function subscribe(tell: () => void) {
  listeners.add(tell);
  return () => void listeners.delete(tell);
}

export function useIsKept(key: string): boolean {
  return useSyncExternalStore(subscribe, () => kept(key) !== undefined);
}

/** Like useState. Its setter works even after the page has been left. */
export function useKept<Value>(key: string, initial: Value) {
  const value = useSyncExternalStore(subscribe, () => kept<Value>(key)) ?? initial;
  const set = (next: Value | ((before: Value) => Value)) =>
    keep(key, next instanceof Function ? next(kept<Value>(key) ?? initial) : next);
  return [value, set, () => forget(key)] as const;
}
