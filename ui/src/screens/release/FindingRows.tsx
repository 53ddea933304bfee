import { ChevronDown, ChevronRight, CircleCheck, OctagonX, TriangleAlert } from "lucide-react";
import type { Finding, FindingKind } from "../../api";
import { Badge, Button, SampleThumbnail, Tooltip } from "../../components";
import { common, formatCount, useLocalised, useText } from "../../i18n";
import { isOpen } from "./findings";
import type { FindingLine } from "./findings";
import { kindStrings } from "./kindStrings";
import { strings } from "./strings";
import type { LineAction } from "./useFindingActions";

const SHOWN_SAMPLES = 6;

export const KINDS_WITH_IMAGES: readonly FindingKind[] = [
  "duplicate_id",
  "duplicate_image",
  "different_labels",
  "near_duplicate_image",
  "train_overlap",
  "near_train_overlap",
];

function Actions({ actions }: { actions: LineAction[] }) {
  return actions.map(({ id, label, title, key, run }) => (
    <Tooltip key={id} content={title} keys={key}>
      <Button small data-action={id} onClick={run}>
        {label}
      </Button>
    </Tooltip>
  ));
}

interface HeadingProps {
  line: FindingLine;
  folded: boolean;
  actions: LineAction[];
  onFold: () => void;
}

export function KindHeading({ line: { kind, findings }, folded, actions, onFold }: HeadingProps) {
  const text = useText(strings);
  const { name, advice } = useText(kindStrings)[kind];
  const open = findings.filter(isOpen).length;
  const blocks = findings.some((finding) => finding.blocks);
  const Chevron = folded ? ChevronRight : ChevronDown;
  return (
    <div className="finding-kind" data-kind={kind}>
      <div className="row">
        <button type="button" className="row" aria-expanded={!folded} onClick={onFold}>
          <Chevron size={14} className="muted" aria-hidden />
          <h3 className="truncate">{name}</h3>
        </button>
        {open > 0 && (
          <Badge tone={blocks ? "bad" : "warn"}>
            {blocks ? text.blocking(open) : text.warnings(open)}
          </Badge>
        )}
        {open < findings.length && <Badge>{text.waivedCount(findings.length - open)}</Badge>}
        <span className="spacer" />
        <Actions actions={actions} />
      </div>
      <p className="field-hint">{advice}</p>
    </div>
  );
}

function Mark({ finding }: { finding: Finding }) {
  if (!isOpen(finding)) return <CircleCheck size={14} className="muted" aria-hidden />;
  if (finding.blocks) return <OctagonX size={14} className="bad" aria-hidden />;
  return <TriangleAlert size={14} className="warn" aria-hidden />;
}

interface FindingProps {
  finding: Finding;
  actions: LineAction[];
  onOpen: (sample?: string) => void;
}

export function FindingRow({ finding, actions, onOpen }: FindingProps) {
  const text = useText(strings);
  const words = useText(common);
  const localised = useLocalised();
  const { kind, samples, waiver } = finding;
  const pictured = KINDS_WITH_IMAGES.includes(kind);
  const inline = !pictured && samples.length === 1;
  const more = samples.length - SHOWN_SAMPLES;
  const links = samples.slice(0, SHOWN_SAMPLES).map((id) => (
    <button
      key={id}
      type="button"
      className="link finding-sample"
      title={`${words.openInReview}: ${id}`}
      onClick={() => onOpen(id)}
    >
      {pictured && <SampleThumbnail id={id} />}
      <span className="truncate">{id}</span>
    </button>
  ));
  return (
    <div className="finding" data-kind={kind} data-waived={waiver ? true : undefined}>
      <Mark finding={finding} />
      <div className="finding-body">
        <div className="finding-message">
          {inline && links}
          <span>{localised(finding.message)}</span>
        </div>
        {!inline && samples.length > 0 && (
          <div className="finding-samples" data-pictured={pictured || undefined}>
            {links}
            {more > 0 && (
              <button type="button" className="link muted" onClick={() => onOpen()}>
                {text.more(formatCount(more))}
              </button>
            )}
          </div>
        )}
        {waiver && <p className="finding-waiver">{text.waivedBy(waiver.author, waiver.reason)}</p>}
      </div>
      <Actions actions={actions} />
    </div>
  );
}
