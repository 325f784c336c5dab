/** Uploads use XMLHttpRequest, because fetch does not report how much has been sent. */

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { ApiError } from "./client";

type Field = Blob | string | number | boolean | null | undefined;
export type Fields = Record<string, Field | Field[]>;

function cutOff({ file }: Fields): ApiError {
  const name = file instanceof File ? ` of ${file.name}` : "";
  return new ApiError(
    0,
    `The upload${name} was cut off before the server confirmed it. Try again.`,
  );
}

function toForm(fields: Fields): FormData {
  const form = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) {
      if (value != null) form.append(name, value instanceof Blob ? value : String(value));
    }
  }
  return form;
}

export function upload<Answer>(
  url: string,
  fields: Fields,
  onProgress?: (fraction: number) => void,
  method = "POST",
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const askFirst = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", askFirst);
    request.onloadend = () => window.removeEventListener("beforeunload", askFirst);
    request.open(method, url);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onerror = () => reject(cutOff(fields));
    request.onload = () =>
      request.status < 300
        ? resolve(request.response)
        : reject(ApiError.fromAnswer(request.status, request.response));
    request.send(toForm(fields));
  });
}

/** A mutation with a `fraction` sent. UploadProgress shows both that and any error. */
export function useUpload<Answer>() {
  const [fraction, setFraction] = useState(0);
  const mutation = useMutation({
    mutationFn: ({ url, fields, method }: { url: string; fields: Fields; method?: string }) =>
      upload<Answer>(url, fields, setFraction, method),
    onMutate: () => setFraction(0),
    meta: { inline: true },
  });
  return { ...mutation, fraction };
}
