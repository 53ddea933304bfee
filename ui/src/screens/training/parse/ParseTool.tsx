import { FolderInput, Play, Vote } from "lucide-react";
import { useOperation } from "../../../api";
import type { Query } from "../../../api";
import { Button, ErrorCallout } from "../../../components";
import { useText } from "../../../i18n";
import { openInferenceDialog } from "../../../shared/inference/open";
import { FoundPage } from "../../../shared/outlines/FoundRegions";
import { openCurationTool, showDialog, useOverview, useShownRunCount } from "../../../state";
import { strings } from "./strings";

const UNLABELLED: Query = { queue: "all", filter: { flags: ["unlabelled"] } };

function DraftPreview({ id }: { id: string }) {
  const text = useText(strings);
  const { data: draft, error } = useOperation("draft", { id });
  if (!draft?.regions.length) return <ErrorCallout error={error} />;
  return (
    <section className="tool-part">
      <h2>{text.preview(id)}</h2>
      <FoundPage sample={id} regions={draft.regions} text={draft.label} />
    </section>
  );
}

export function ParseTool() {
  const text = useText(strings);
  const { unlabelled } = useOverview().counts;
  const runs = useShownRunCount();
  const first = useOperation("list", UNLABELLED).data?.[0]?.id;
  const steps = [
    {
      id: "pages",
      icon: FolderInput,
      state: text.unlabelled(unlabelled),
      run: () => showDialog({ kind: "import" }),
    },
    {
      id: "parse",
      icon: Play,
      state: text.runs(runs),
      run: () => openInferenceDialog({ task: "predict", twoStage: "boxes" }),
    },
    { id: "draft", icon: Vote, state: "", run: () => openCurationTool("consensus") },
  ] as const;
  const canDraft = unlabelled > 0 && runs >= 2;
  return (
    <>
      <p className="tool-intro">{text.intro}</p>
      <ol className="card parse-steps">
        {steps.map(({ id, icon, state, run }) => (
          <li key={id}>
            <div>
              <h2>
                {text.steps[id].title} <span className="muted">{state}</span>
              </h2>
              <p className="muted">{text.steps[id].hint}</p>
            </div>
            <Button
              icon={icon}
              variant={id === (canDraft ? "draft" : "parse") ? "primary" : undefined}
              disabled={id === "draft" && !canDraft}
              onClick={run}
            >
              {text.steps[id].action}
            </Button>
          </li>
        ))}
      </ol>
      {first !== undefined && <DraftPreview id={first} />}
    </>
  );
}
