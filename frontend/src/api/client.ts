/** The API, typed by schema.d.ts, which `make types` generates from the server's description. */

import createFetchClient from "openapi-fetch";
import createQueryClient from "openapi-react-query";
import type { Readable } from "openapi-typescript-helpers";

import type { components, paths } from "./schema";

/** As calls return them: Readable widens tuples to arrays. */
export type Schemas = Readable<components["schemas"]>;

export const UNREACHABLE = "The server cannot be reached. Check that it is running, and try again.";

/** What every failed call throws. The status is 0 if there was no answer. */
export class ApiError extends Error {
  readonly status: number;
  readonly detail: string;
  /** Where an edit met somebody else's: the fields as they now stand. */
  current?: Record<string, unknown> | null;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
    this.detail = detail;
  }

  /** A proxy in front of the server may answer with something other than our JSON. */
  static fromAnswer(status: number, body: unknown): ApiError {
    const { detail, current } = (body ?? {}) as Partial<Schemas["Problem"]>;
    const error = new ApiError(status, detail ?? `The server answered with error ${status}.`);
    return Object.assign(error, { current });
  }
}

export const client = createFetchClient<paths>();
client.use({
  async onResponse({ response }) {
    if (!response.ok) {
      throw ApiError.fromAnswer(response.status, await response.json().catch(() => null));
    }
  },
  onError: ({ error }) => (error instanceof TypeError ? new ApiError(0, UNREACHABLE) : undefined),
});

export const api = createQueryClient(client);

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
