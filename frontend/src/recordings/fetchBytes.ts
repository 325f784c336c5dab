import { ApiError, UNREACHABLE } from "../api/client";

export async function fetchBytes(url: string, headers?: HeadersInit): Promise<ArrayBuffer> {
  const response = await fetch(url, { headers }).catch(() => {
    throw new ApiError(0, UNREACHABLE);
  });
  if (response.ok) return response.arrayBuffer();
  throw ApiError.fromAnswer(response.status, await response.json().catch(() => null));
}
