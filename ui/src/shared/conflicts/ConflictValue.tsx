import { imageUrl, type Conflict, type JsonValue, type SampleView } from "../../api";
import { Badge } from "../../components";
import { useLocalised, useSchemeNames, useText } from "../../i18n";
import { useOverview } from "../../state";
import { TextDiff } from "../diff/TextDiff";
import { FieldValue, isLongText } from "../fields/ChangeParts";
import { boundsOf, svgPoints, type Outline } from "../outlines/geometry";
import { isOutline, OutlineValue } from "../outlines/OutlineValue";
import { strings } from "./strings";

/** The margin around the outlines, as a fraction of their longer side. */
const MARGIN = 0.06;

/**
 * An outline on its part of the image. Every side shows the same part, so that they are easy to
 * compare.
 */
function OutlineOnImage(props: { outline: Outline; all: Outline[]; sample: SampleView }) {
  const { outline, all, sample } = props;
  const { x, y, width, height } = boundsOf(all.flat());
  const margin = MARGIN * Math.max(width, height);
  const view = [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
  return (
    <>
      <svg className="conflict-outline" viewBox={view.join(" ")} aria-hidden>
        <image
          href={imageUrl(sample.id, sample.image.version)}
          width={sample.image.width}
          height={sample.image.height}
        />
        <polygon points={svgPoints(outline)} />
      </svg>
      <OutlineValue outline={outline} />
    </>
  );
}

/**
 * A list of tags, or of a verdict's marks and tags. Items that another side lacks are highlighted.
 */
function Items({ items, sides }: { items: JsonValue[]; sides: JsonValue[] }) {
  const { dimensions } = useOverview().scheme;
  const names = useSchemeNames();
  const localised = useLocalised();
  const nameOf = (item: string) => {
    const marked = dimensions.find(({ id }) => item.startsWith(`${id} `));
    return marked ? localised(marked.name) + item.slice(marked.id.length) : names.tag(item);
  };
  const isOnEverySide = (item: string) =>
    sides.every((it) => Array.isArray(it) && it.includes(item));
  return (
    <span className="conflict-items">
      {items
        .filter((item) => typeof item === "string")
        .map((item) => (
          <Badge key={item} tone={isOnEverySide(item) ? "neutral" : "warn"}>
            {isOnEverySide(item) ? nameOf(item) : <b>{nameOf(item)}</b>}
          </Badge>
        ))}
    </span>
  );
}

interface ConflictValueProps {
  conflict: Conflict;
  sample?: SampleView;
  value: JsonValue;
}

/**
 * One value of a conflict. A text is shown as a diff from the ancestor, or else from another side.
 */
export function ConflictValue({ conflict, sample, value }: ConflictValueProps) {
  const text = useText(strings);
  const { field, options, ancestor, region } = conflict;
  const sides = options.map(({ after }) => after);
  const before = ancestor?.after ?? null;
  const otherValue = [conflict.merged, ...sides].find((other) => other !== null && other !== value);

  if (
    (isLongText(field) || field === "note" || field === "scheme") &&
    value &&
    typeof value === "string"
  ) {
    if (typeof before === "string" && value !== before) {
      // If most of the text was deleted, an inline diff would push what is left out of view.
      const layout = value.length < before.length / 2 ? "right" : undefined;
      return <TextDiff left={before} right={value} layout={layout} />;
    }
    if (typeof otherValue === "string")
      return <TextDiff left={otherValue} right={value} layout="right" />;
  }
  if (field === "outline" && sample && isOutline(value)) {
    const all = [...sides, before].filter(isOutline);
    return <OutlineOnImage outline={value} all={all} sample={sample} />;
  }
  if (Array.isArray(value) && value.length > 0) return <Items items={value} sides={sides} />;
  if (value === null && region === null && (field === "tags" || field.startsWith("mark:"))) {
    return <span className="muted">{text.judgesOwn}</span>;
  }
  return <FieldValue field={field} value={value} />;
}
