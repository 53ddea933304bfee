import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { useOperation } from "../../../api";
import type { CaptureOptions, CaptureSide } from "../../../api";
import { useCommands } from "../../../commands";
import { Callout, Checkbox, ErrorCallout, IconButton, Loading } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { useLayout, useDebounced } from "../../../state";
import { Picture } from "../Picture";
import { strings as trainingStrings } from "../strings";
import { strings } from "./strings";

const dots = (points: CaptureSide["control_points"]) =>
  points.map((point) => `M${point.join(" ")}h0.01`).join("");

export function SideBySide({ options }: { options: CaptureOptions }) {
  const text = useText(strings);
  const group = useText(trainingStrings).tools.capture;
  const localised = useLocalised();
  const [wanted, setWanted] = useState(0);
  const [showsOutlines, setShowsOutlines] = useLayout("engine.capture.outlines", true);
  const [showsPoints, setShowsPoints] = useLayout("engine.capture.points", true);
  const request = { options: useDebounced(options), place: useDebounced(wanted) };
  const { data, error, isPlaceholderData } = useOperation("preview_capture", request, {
    keepPrevious: true,
  });
  const last = (data?.total ?? 1) - 1;
  const position = Math.min(wanted, last);
  const previous = () => setWanted(Math.max(position - 1, 0));
  const next = () => setWanted(Math.min(position + 1, last));
  useCommands([
    { id: "capture.next", group, title: text.next, keys: ["j"], run: next },
    { id: "capture.previous", group, title: text.previous, keys: ["k"], run: previous },
  ]);
  if (!data) return error ? <ErrorCallout error={error} /> : <Loading />;

  const isBehind = isPlaceholderData || request.options !== options || data.place !== position;
  return (
    <>
      <div className="row">
        <IconButton
          icon={ChevronLeft}
          label={text.previous}
          disabled={position === 0}
          onClick={previous}
        />
        <span className="muted">{text.place(position + 1, data.total)}</span>
        <IconButton
          icon={ChevronRight}
          label={text.next}
          disabled={position === last}
          onClick={next}
        />
        <span className="spacer truncate mono">{data.sample}</span>
        {Boolean(data.sides?.[0].outlines.length) && (
          <Checkbox label={text.outlines} checked={showsOutlines} onChange={setShowsOutlines} />
        )}
        <Checkbox label={text.controlPoints} checked={showsPoints} onChange={setShowsPoints} />
      </div>
      {data.passed_over && <Callout tone="warn">{localised(data.passed_over)}</Callout>}
      <div className="capture-sides" aria-busy={isBehind}>
        {data.sides?.map(({ picture, outlines, control_points: points }, side) => (
          <Picture key={side} preview={picture} caption={text.sides[side] ?? ""}>
            {showsPoints && <path className="capture-points" d={dots(points)} />}
            {showsOutlines &&
              outlines.map((outline, index) => (
                <g key={index} className="capture-outline">
                  <polygon points={outline.join(" ")} />
                  <path d={dots(outline)} />
                </g>
              ))}
          </Picture>
        ))}
      </div>
    </>
  );
}
