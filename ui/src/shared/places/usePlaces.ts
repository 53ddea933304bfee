import { useMemo, useState } from "react";
import { operationOptions, queryClient, useOperation, type PlacesView } from "../../api";
import { useDebounced } from "../../state";
import { movePlaces } from "./places";
import { keyOf, type TextId } from "./pointing";

const FOLLOW_TYPING_MS = 120;

const requestOf = ({ sample, region }: TextId, typed: string) => ({
  id: sample,
  region: region ?? null,
  typed,
});

export const fetchPlaces = (id: TextId, text: string) =>
  queryClient.fetchQuery(operationOptions("places", requestOf(id, text)));

/**
 * The places of the words of `text`. While it is being typed, they are those of the last text that
 * was answered, moved through the edits since.
 */
export function usePlaces(id: TextId, text: string, enabled = true) {
  const key = keyOf(id);
  const typed = useMemo(() => ({ key, text }), [key, text]);
  const settled = useDebounced(typed, FOLLOW_TYPING_MS);
  const asked = settled.key === key ? settled.text : text;
  const { data, error } = useOperation("places", requestOf(id, asked), { enabled });

  const [last, setLast] = useState<{ key: string; text: string; view: PlacesView }>();
  if (data && data !== last?.view) setLast({ key, text: asked, view: data });
  const view = useMemo(
    () => (last?.key === key ? movePlaces(last.view, last.text, text) : undefined),
    [last, key, text],
  );
  return { view, error };
}
