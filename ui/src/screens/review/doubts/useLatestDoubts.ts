import { useEffect, useState } from "react";
import { useOperation, type DoubtView, type Query } from "../../../api";
import { useNavigation, useWantedDoubt } from "../../../state";

const FOLLOW_TYPING_MS = 120;

/** Doubts, with the text that their positions are in. */
export type FoundDoubts = { sample: string; label: string; doubts: readonly DoubtView[] };

/** For each listing of the suspects, the doubts that each sample had when it was first opened. */
const firstSeen = new WeakMap<Query, Map<string, Set<string>>>();

/**
 * The strong doubts and, in the suspects queue, the weak ones that the sample had when it was first
 * opened. Answering a weak doubt brings up a weaker one, and those are left out.
 */
function doubtsToShow(doubts: readonly DoubtView[], sample: string, query: Query) {
  if (query.queue !== "suspects") return doubts.filter((doubt) => doubt.strong);
  const samples = firstSeen.get(query) ?? new Map<string, Set<string>>();
  const keys = samples.get(sample) ?? new Set(doubts.map((doubt) => doubt.key));
  firstSeen.set(query, samples.set(sample, keys));
  // The likeliest comes first here, since it is the one that the queue's row names.
  const shown = doubts.filter((doubt) => doubt.strong || keys.has(doubt.key));
  return shown.sort((one, other) => other.weight - one.weight);
}

const conventionsLast = (one: DoubtView, other: DoubtView) =>
  Number(one.conventional) - Number(other.conventional);

/** The latest doubts about `sample`. While `label` is being typed, they are those of an earlier text. */
export function useLatestDoubts(sample: string, label: string | null, enabled: boolean) {
  const query = useNavigation((state) => state.reviewQuery);
  const [debounced, setDebounced] = useState({ sample, label });
  useEffect(() => {
    const timer = setTimeout(() => setDebounced({ sample, label }), FOLLOW_TYPING_MS);
    return () => clearTimeout(timer);
  }, [sample, label]);
  const asked = debounced.sample === sample ? debounced : { sample, label };
  const including = useWantedDoubt(sample);
  const wanted = enabled && label !== null;
  const { data, error } = useOperation(
    "doubts",
    { ...asked, including },
    {
      enabled: wanted && asked.label !== null,
    },
  );

  const [last, setLast] = useState<{ inputs: unknown[]; latest: FoundDoubts }>();
  // The doubts are sorted out again only when one of these has changed.
  const inputs = [data, query, sample, asked.label];
  if (wanted && data && asked.label !== null && inputs.some((it, at) => it !== last?.inputs[at])) {
    const isIncluded = ({ key }: DoubtView) => key === including;
    const others = doubtsToShow(data, sample, query).filter((doubt) => !isIncluded(doubt));
    const doubts = [...data.filter(isIncluded), ...others.sort(conventionsLast)];
    setLast({ inputs, latest: { sample, label: asked.label, doubts } });
  }
  const latest = wanted && last?.latest.sample === sample ? last.latest : undefined;
  return { latest, error: wanted ? error : null, wanted };
}
