import { Images } from "lucide-react";
import { useOperation, type SampleView } from "../../../api";
import { Dialog, ErrorCallout, Loading, Notices } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { enqueueEdit } from "../../../shared/editor";
import { Reason } from "../../../shared/editor/Reason";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { SideBySide } from "../../../shared/selfCheck/SideBySide";
import { createWorkspaceStore } from "../../../state";
import { pageFocusOf } from "../page/state";
import { strings } from "./strings";

/** Lines of text are compared better one above the other. */
const STACKED_FROM_ASPECT = 2.5;

const useRendering = createWorkspaceStore({ open: false });
const show = (open: boolean) => useRendering.setState({ open });

export function RenderingButton() {
  return (
    <CommandButton command="rendering" icon={Images} onClick={() => show(true)}>
      {useText(strings).compare}
    </CommandButton>
  );
}

function Rendering({ sample }: { sample: SampleView }) {
  const localised = useLocalised();
  const region = pageFocusOf(sample.id).region ?? undefined;
  const { data, error } = useOperation("rendering", { sample: sample.id, region });
  const check = sample.self_check.find((it) => it.region === (region ?? "") && it.open);
  if (!data) return error ? <ErrorCallout error={error} /> : <Loading />;
  const { original, rendering, notices } = data;
  return (
    <div className="stack">
      {check && (
        <p>
          <Reason>{localised(check.summary)}</Reason>
        </p>
      )}
      <SideBySide
        pictures={[original.url, rendering.url]}
        stacked={original.width > STACKED_FROM_ASPECT * original.height}
      />
      <Notices notices={notices} />
    </div>
  );
}

/**
 * Compares the image with a rendering of the selected region, or else of the sample's label or
 * layout.
 */
export function RenderingDialog({ sample }: { sample: SampleView | undefined }) {
  const text = useText(strings);
  const { open } = useRendering();
  useReviewCommands("sample", {
    rendering: () => sample && enqueueEdit(sample.id, () => Promise.resolve(show(true))),
  });
  if (!open || !sample) return null;
  return (
    <Dialog wide title={text.title} onClose={() => show(false)}>
      <Rendering sample={sample} />
    </Dialog>
  );
}
