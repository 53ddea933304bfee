import { useState } from "react";
import { imageUrl, useOperation } from "../../../api";
import type { ConsensusLabel } from "../../../api";
import { Badge } from "../../../components";
import { useText } from "../../../i18n";
import { ClippedText } from "../../../shared/diff/ClippedText";
import { FoundRegions } from "../../../shared/outlines/FoundRegions";
import { openReview } from "../../../state";
import { strings as curationStrings } from "../strings";
import { formatPermille, permilleOf } from "./confidence";
import { strings } from "./strings";

function Picture({ sample, version }: { sample: string; version: string }) {
  const text = useText(strings);
  const [failed, setFailed] = useState(false);
  if (failed) return <span className="muted">{text.noImage}</span>;
  return <img src={imageUrl(sample, version)} alt={sample} onError={() => setFailed(true)} />;
}

/** Votes beside their images, the least sure first. */
export function BorderlineVotes({ drafts: votes }: { drafts: ConsensusLabel[] }) {
  const text = useText(strings);
  const words = useText(curationStrings);
  const ids = votes.map(({ sample }) => sample);
  const rows = useOperation("rows", { ids, run: null }, { keepPrevious: true }).data;
  return votes.toReversed().map(({ sample, label, confidence, regions }) => {
    const version = rows?.find(({ id }) => id === sample)?.image_version;
    return (
      <article key={sample} className="card borderline">
        <header className="row">
          <button
            type="button"
            className="link truncate"
            title={words.open(sample)}
            onClick={() => openReview({ queue: "unlabelled" }, sample)}
          >
            {sample}
          </button>
          <Badge>{formatPermille(permilleOf(confidence))}</Badge>
        </header>
        <div className="borderline-image">
          {regions.length > 0 ? (
            <FoundRegions sample={sample} regions={regions} />
          ) : (
            version !== undefined && <Picture key={version} sample={sample} version={version} />
          )}
        </div>
        <div className="borderline-label mono">
          {label ? <ClippedText text={label} /> : <span className="muted">{text.emptyVote}</span>}
        </div>
      </article>
    );
  });
}
