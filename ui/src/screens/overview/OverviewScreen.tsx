import { ArrowRight, ChevronRight, CircleCheck } from "lucide-react";
import { useEffect, useRef } from "react";
import { mayCall } from "../../api";
import { Button } from "../../components";
import { formatCount, useLocalised, useText } from "../../i18n";
import { withoutExcluded } from "../../shared/filter/counted";
import { useReadingJob } from "../../shared/reading/jobs";
import {
  openReview,
  openSamples,
  showDialog,
  showScreen,
  useOverview,
  useShownRunCount,
} from "../../state";
import { MovedScores } from "./MovedScores";
import { nextStep, type Step } from "./nextStep";
import { Progress } from "./Progress";
import { strings } from "./strings";
import { useAttention, type Attention } from "./useAttention";

/** The steps that do more than open the samples that wait. */
const ACTIONS: Partial<Record<Step, () => void>> = {
  import: () => showDialog({ kind: "import" }),
  draft: () =>
    mayCall("draft_labels") ? showDialog({ kind: "draft" }) : openReview({ queue: "unlabelled" }),
  unread: () => showDialog({ kind: "reader" }),
  review: () => openReview({ filter: { statuses: ["unreviewed"] } }),
  release: () => showScreen("changes"),
};

function NextStep({ attention }: { attention: Attention[] }) {
  const text = useText(strings);
  const isReading = useReadingJob() !== undefined;
  const open = attention.filter(({ matter }) => matter !== "unread" || !isReading);
  const step = nextStep(open, useOverview().counts);
  const button = useRef<HTMLButtonElement>(null);
  // Enter then takes the step, unless the person is already somewhere else.
  useEffect(() => {
    if (document.activeElement === document.body) button.current?.focus();
  }, [step]);
  const [title, hint] = step ? text.steps[step] : [text.looking, ""];
  const take = step && (ACTIONS[step] ?? attention.find(({ matter }) => matter === step)?.open);
  return (
    <section className="overview-next" aria-label={text.next} data-step={step}>
      <div className="spacer">
        <h2>{text.next}</h2>
        <p>{hint || title}</p>
      </div>
      {take && (
        <Button ref={button} variant="primary" onClick={take}>
          {title}
          <ArrowRight size={14} aria-hidden />
        </Button>
      )}
    </section>
  );
}

function Holdings() {
  const text = useText(strings);
  const { counts } = useOverview();
  const inTheSet = withoutExcluded(counts);
  const samples = counts.total - counts.rejected;
  const figures = [
    { name: "samples", count: samples, open: () => openSamples(inTheSet) },
    {
      name: "labelled",
      count: samples - counts.unlabelled,
      open: () => openSamples({ ...inTheSet, flags: ["labelled"] }),
    },
    { name: "runs", count: useShownRunCount(), open: () => showScreen("runs") },
  ] as const;
  return figures.map(({ name, count, open }) => (
    <button key={name} type="button" className="overview-figure" data-figure={name} onClick={open}>
      <b>{formatCount(count)}</b>
      <span className="muted">{text.holds[name]}</span>
    </button>
  ));
}

function NeedsAttention({ attention }: { attention: Attention[] }) {
  const text = useText(strings);
  const waiting = attention.filter(({ count }) => count);
  const isCounted = attention.every(({ count }) => count !== undefined);
  return (
    <section className="overview-part" aria-label={text.attention}>
      <h2>{text.attention}</h2>
      <div>
        {waiting.map(({ matter, count = 0, open }) => (
          <button
            key={matter}
            type="button"
            className="overview-matter"
            data-matter={matter}
            onClick={open}
          >
            <b>{formatCount(count)}</b>
            <span>
              {text.matters[matter][0]}
              <small className="muted">{text.matters[matter][1]}</small>
            </span>
            <ChevronRight size={15} className="muted" aria-hidden />
          </button>
        ))}
      </div>
      {!isCounted && <p className="muted">{text.looking}</p>}
      {isCounted && waiting.length === 0 && (
        <p className="row good">
          <CircleCheck size={15} aria-hidden />
          {text.nothingWaits}
        </p>
      )}
    </section>
  );
}

/** What the set holds, what needs attention, how far the work has come, and what to do next. */
export function OverviewScreen() {
  const text = useText(strings);
  const localised = useLocalised();
  const { name, scheme, is_prose } = useOverview();
  const attention = useAttention();
  const kind = scheme.classes.length > 0 ? "documents" : is_prose ? "text" : "code";
  return (
    <div className="page overview">
      <div className="stack">
        <header className="row overview-heading">
          <div className="spacer">
            <p className="overview-name truncate">{name}</p>
            <p className="muted">
              {`${text.kinds[kind]} · `}
              <button type="button" className="link" onClick={() => showScreen("rules")}>
                {text.scheme(localised(scheme.name))}
              </button>
            </p>
          </div>
          <Holdings />
        </header>
        <NextStep attention={attention} />
        <div className="overview-columns">
          <NeedsAttention attention={attention} />
          <div className="stack">
            <Progress />
            <MovedScores />
          </div>
        </div>
      </div>
    </div>
  );
}
