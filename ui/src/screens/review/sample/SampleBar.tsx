import { Check, MessageSquareText, PanelRight } from "lucide-react";
import { useState } from "react";
import type { SampleView, Status } from "../../../api";
import { CutInTheMiddle, Select, StatusMark } from "../../../components";
import { common, STATUSES, useSchemeNames, useText } from "../../../i18n";
import { strings as conflictStrings } from "../../../shared/conflicts/strings";
import { draftOf } from "../../../shared/editor";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { noteDecision } from "../../../shared/queue/openQueue";
import { OthersHere } from "../../../shared/queue/OthersHere";
import { toast, useOverview } from "../../../state";
import { edit, editFrom, startTyping } from "../actions";
import { startTypingOnPage } from "../page/actions";
import { strings } from "./strings";

type Picker = "status" | "category" | "difficulty";

interface SampleBarProps {
  /** The current sample, which every action applies to. `sample` can lag behind it for a moment. */
  id: string;
  sample: SampleView | undefined;
  detailsShown: boolean;
  showDetails: (shown: boolean) => void;
  onAdvance: () => void;
}

export function SampleBar({ id, sample, detailsShown, showDetails, onAdvance }: SampleBarProps) {
  const text = useText(strings);
  const { settleFirst } = useText(conflictStrings);
  const words = useText(common);
  const names = useSchemeNames();
  const { categories, difficulties } = useOverview().scheme;
  const [picking, setPicking] = useState<Picker | null>(null);

  const setStatus = (status: Status) => {
    // The status is sent even if it is unchanged, since it answers a spot check and marks a suspect
    // as done.
    editFrom(id, ({ conflicts }) => {
      // Check for conflicts again, since the key may have been pressed before the sample was shown.
      if (status !== "approved" || conflicts.length === 0) return [{ status }];
      toast(settleFirst(id));
      return [];
    });
    noteDecision(id);
  };
  const decide = (status: Status) => () => {
    // Leaving the field saves it, and makes the next keys shortcuts again.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    getSelection()?.removeAllRanges();
    const isKnownUnlabelled =
      sample?.id === id &&
      sample.label === null &&
      draftOf({ sample: id, name: "label" }, null).state.text === null;
    if (status === "approved" && isKnownUnlabelled) return toast(text.nothingToApprove);
    const isKnownDisputed = sample?.id === id && sample.conflicts.length > 0;
    if (status === "approved" && isKnownDisputed) return toast(settleFirst(id));
    setStatus(status);
    onAdvance();
  };
  const toggleDetails = () => showDetails(!detailsShown);

  useReviewCommands("sample", {
    edit: () =>
      sample?.id === id && sample.kind === "page"
        ? startTypingOnPage(sample)
        : startTyping({ sample: id, name: "label" }),
    approve: { run: decide("approved"), whileTyping: true },
    rework: decide("rework"),
    reject: decide("rejected"),
    status: () => setPicking("status"),
    category: { run: () => setPicking("category"), enabled: categories.length > 0 },
    difficulty: { run: () => setPicking("difficulty"), enabled: difficulties.length > 0 },
    details: toggleDetails,
    sampleNote: () => {
      showDetails(true);
      startTyping({ sample: id, name: "note" });
    },
  });

  const picker = (name: Picker) =>
    ({
      small: true,
      variant: "ghost",
      label: words[name],
      open: picking === name,
      onOpenChange: (open: boolean) =>
        setPicking((now) => (open ? name : now === name ? null : now)),
    }) as const;

  const schemeSelect = (name: "category" | "difficulty", entries: { id: string }[], none: string) =>
    (entries.length > 0 || sample?.[name]) && (
      <Select
        {...picker(name)}
        className="sample-select"
        value={sample?.[name] ?? ""}
        options={[
          ...entries.map((it) => ({ value: it.id, label: names[name](it.id) })),
          { value: "", label: none },
        ]}
        onChange={(value) => edit(id, { [name]: value || null })}
      />
    );

  return (
    <header className="sample-bar">
      <h2 className="truncate" title={sample?.image.path}>
        <CutInTheMiddle text={sample?.id ?? id} />
      </h2>
      <Select
        {...picker("status")}
        value={sample?.status ?? null}
        options={STATUSES.map((value) => ({ value, label: <StatusMark status={value} /> }))}
        onChange={setStatus}
      />
      {schemeSelect("category", categories, text.noCategory)}
      {schemeSelect("difficulty", difficulties, text.noDifficulty)}
      <OthersHere sample={id} />
      <span className="sample-note muted" title={sample?.note} onClick={() => showDetails(true)}>
        {sample?.note && <MessageSquareText size={13} aria-hidden />}
        <span className="truncate">{sample?.note}</span>
      </span>
      <CommandButton
        command="details"
        variant="ghost"
        icon={PanelRight}
        aria-pressed={detailsShown}
        onClick={toggleDetails}
      >
        {text.details}
      </CommandButton>
      <CommandButton command="reject" onClick={decide("rejected")}>
        {text.reject}
      </CommandButton>
      <CommandButton command="rework" onClick={decide("rework")}>
        {text.rework}
      </CommandButton>
      <CommandButton command="approve" variant="primary" icon={Check} onClick={decide("approved")}>
        {text.approve}
      </CommandButton>
    </header>
  );
}
