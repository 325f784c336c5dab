import { api } from "../api/client";

/** The address of the laboratory's logo, if it has one. It changes with the logo. */
export function useLogoUrl(): string | undefined {
  const hash = api.useQuery("get", "/api/laboratory").data?.logo_sha256;
  return hash ? `/api/laboratory/logo?v=${hash}` : undefined;
}
