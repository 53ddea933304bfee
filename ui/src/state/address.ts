// In a browser, the address says where the person is: for reloading, for Back, and to send as a link.

import type { Filter, Query } from "../api/bindings";
import { call } from "../api/call";
import { PLACE_NAMES, screensOf, placeOf, useNavigation } from "./navigation";
import { toastError } from "./toasts";

type Navigation = ReturnType<typeof useNavigation.getState>;

/** Browsers limit how often the history may change, and a held key moves faster than that. */
const DELAY_MS = 200;

/** Such as `#/review?sample=s002&queue=suspects`. */
export function addressOf({ screen, reviewQuery, reviewSample, wantedDoubt }: Navigation): string {
  const { queue, filter = {}, sort, descending } = reviewQuery;
  const isOfASample = screen === "review" && reviewSample !== null;
  const parts = {
    sample: isOfASample && reviewSample,
    doubt: isOfASample && wantedDoubt?.sample === reviewSample && wantedDoubt.key,
    queue: queue !== "all" && queue,
    filter: JSON.stringify(filter) !== "{}" && JSON.stringify(filter),
    sort,
    descending: descending && "1",
  };
  const given = Object.entries(parts).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const query = placeOf(screen) === "review" ? new URLSearchParams(given).toString() : "";
  return `#/${screen}${query && "?"}${query}`;
}

/** Core checks the rest of a filter, and says what is wrong with it. */
function parsedFilter(written: string | null): Filter | undefined {
  try {
    const filter: unknown = JSON.parse(written ?? "");
    return typeof filter === "object" && filter !== null ? filter : undefined;
  } catch {
    return undefined;
  }
}

/** What an address asks for. Null if it names no screen that this person may see. */
export function navigationAt(address: string, now: Navigation): Partial<Navigation> | null {
  const [, name, written] = /^#\/(\w+)\??(.*)/.exec(address) ?? [];
  const screen = PLACE_NAMES.flatMap(screensOf).find((each) => each === name);
  if (!screen || placeOf(screen) !== "review") return screen ? { screen } : null;
  const parts = new URLSearchParams(written);
  const [sample, key] = [parts.get("sample"), parts.get("doubt")];
  const query = {
    queue: parts.get("queue") ?? "all",
    filter: parsedFilter(parts.get("filter")),
    sort: parts.get("sort") ?? undefined,
    descending: parts.has("descending") || undefined,
  } as Query;
  // A queue is opened anew for each new query, so an equal one is kept.
  const isSameQuery =
    addressOf({ ...now, screen, reviewQuery: query }) === addressOf({ ...now, screen });
  return {
    screen,
    reviewQuery: isSameQuery ? now.reviewQuery : query,
    ...(screen === "review" && {
      reviewSample: sample,
      wantedDoubt: sample && key ? { sample, key } : null,
    }),
  };
}

/** Keeps the address and the screen in step, from now on. */
export function followAddress(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const read = () => {
    const asked = navigationAt(location.hash, useNavigation.getState());
    if (asked) useNavigation.setState(asked);
    // Review passes over a sample that is not there, so a link to one has to say so itself.
    if (asked?.reviewSample) call("sample", { id: asked.reviewSample }).catch(toastError);
    history.replaceState(null, "", addressOf(useNavigation.getState()));
  };
  const write = () => {
    const now = useNavigation.getState();
    const address = addressOf(now);
    if (address === location.hash) return;
    // The top of a queue turns into its first sample. Back must not stop there, only to be sent on again.
    const wasAtTheTop = location.hash === addressOf({ ...now, reviewSample: null });
    history[wasAtTheTop ? "replaceState" : "pushState"](null, "", address);
  };
  read();
  addEventListener("popstate", () => location.hash.startsWith("#token=") || read());
  useNavigation.subscribe(() => {
    clearTimeout(timer);
    timer = setTimeout(write, DELAY_MS);
  });
}
