import { enqueueWrites, queryClient, write } from "../../api";
import type { BlindItem } from "../../api";
import { toastError } from "../../state";
import { nextItemQuery } from "./nextItem";
import { formOf, useAudit } from "./state";

type Action = (item: BlindItem) => void;

const { queryKey } = nextItemQuery;

/**
 * The actions of the keys that were pressed while an answer is being stored. Null when none is
 * being stored.
 */
let typedAhead: Action[] | null = null;

/**
 * Runs `action` on the item that is shown. While an answer is being stored it waits for the next
 * item, so that no key is lost or applied to the wrong one.
 */
export function withCurrentItem(action: Action): void {
  const item = queryClient.getQueryData(queryKey);
  if (typedAhead) typedAhead.push(action);
  else if (item) action(item);
}

async function store(item: BlindItem): Promise<void> {
  const { key, sample } = item;
  const { marks: dimension_scores, tags: error_tags } = formOf(item);
  const request = { key, sample, dimension_scores, error_tags };
  const answers = await write("answer_blind", request, { refresh: "background" });
  useAudit.setState(({ answered }) => ({
    answered: [...answered, sample],
    revealed: { sample, answers },
  }));
  const next = await nextItemQuery.queryFn();
  // A read that began before the answer would bring this verdict back.
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, next);
}

/** Stores the answer, and then applies the keys that were pressed meanwhile to the next item. */
export function sendAnswer(item: BlindItem): void {
  let waiting: Action[] = [];
  typedAhead = waiting;
  enqueueWrites(async () => {
    try {
      await store(item);
    } catch (error) {
      toastError(error);
      // Those keys were meant for the next item, which has not come.
      waiting = [];
    }
    typedAhead = null;
    waiting.forEach(withCurrentItem);
  });
}
