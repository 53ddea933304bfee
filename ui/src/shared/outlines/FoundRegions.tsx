import { imageUrl, useOperation } from "../../api";
import type { FoundRegion } from "../../api";
import { useSchemeNames } from "../../i18n";

/** A sample's image under regions that are not stored yet, numbered in reading order. */
export function FoundRegions({ sample, regions }: { sample: string; regions: FoundRegion[] }) {
  const names = useSchemeNames();
  const version = useOperation("rows", { ids: [sample], run: null }).data?.[0]?.image_version;
  if (version === undefined) return null;
  return (
    <div className="found-regions">
      <img src={imageUrl(sample, version)} alt={sample} />
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden>
        {regions.map(({ outline }, index) => (
          <polygon key={index} points={outline.join(" ")} />
        ))}
      </svg>
      {regions.map(({ outline: [[x, y] = [0, 0]], class: name }, index) => (
        <span
          key={index}
          title={names.class(name)}
          style={{ left: `${100 * x}%`, top: `${100 * y}%` }}
        >
          {index + 1}
        </span>
      ))}
    </div>
  );
}

/** `FoundRegions` beside the page's text. */
export function FoundPage({
  text,
  ...page
}: Parameters<typeof FoundRegions>[0] & { text: string }) {
  return (
    <div className="found-page">
      <FoundRegions {...page} />
      <pre className="mono" tabIndex={0}>
        {text}
      </pre>
    </div>
  );
}
