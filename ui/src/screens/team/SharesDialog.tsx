import { useState } from "react";
import {
  call,
  toCallError,
  useAsyncAction,
  write,
  type ShareRequest,
  type SharesReport,
} from "../../api";
import {
  Checkbox,
  ErrorCallout,
  FormDialog,
  Notices,
  PathField,
  TextField,
} from "../../components";
import { scrollIntoView } from "../../components/scrollIntoView";
import { common, formatCount, useText } from "../../i18n";
import { LARGEST_SEED, typedNumber, wholeNumber } from "../../i18n/numbers";
import { closeDialog, requireSaved, toast } from "../../state";
import { Table } from "./Section";
import { strings } from "./strings";

const BLANK = { names: "", folder: "", filter: "", overlap: "0", seed: "0" };

function Preview({ report: { samples, overlap, shares, notices } }: { report: SharesReport }) {
  const words = useText(strings);
  return (
    <div className="stack" ref={scrollIntoView}>
      <p>{words.shares.summary(samples, overlap)}</p>
      <Table headings={[words.progress.name, words.samples]}>
        {shares.map(({ name, path, samples }) => (
          <tr key={name} title={path}>
            <th scope="row">{name}</th>
            <td>{formatCount(samples)}</td>
          </tr>
        ))}
      </Table>
      <Notices notices={notices} />
    </div>
  );
}

export function SharesDialog() {
  const words = useText(strings);
  const text = words.shares;
  const { optional } = useText(common);
  const [typed, setTyped] = useState(BLANK);
  const [withImages, setWithImages] = useState(false);
  const [withPathIds, setWithPathIds] = useState(false);
  const percent = typedNumber(typed.overlap) ?? -1;
  const isPercent = percent >= 0 && percent <= 100;
  const seed = wholeNumber(typed.seed, 0, LARGEST_SEED) ?? undefined;
  const request: ShareRequest = {
    folder: typed.folder.trim(),
    names: typed.names
      .split(/[,，、;；]/)
      .map((name) => name.trim())
      .filter(Boolean),
    filter: typed.filter.trim() || undefined,
    overlap: percent / 100,
    seed,
    with_images: withImages,
    with_path_ids: withPathIds,
  };
  const previewing = useAsyncAction((asked: ShareRequest) => call("preview_shares", asked));
  const isPreviewed = JSON.stringify(previewing.variables) === JSON.stringify(request);
  const preview = isPreviewed ? previewing.data : undefined;
  const hasPathIds = previewing.error !== null && toCallError(previewing.error).code === "path_ids";
  const cutting = useAsyncAction(async () => {
    await requireSaved();
    const { shares } = await write("cut_shares", request);
    closeDialog();
    toast(text.done(shares.length, request.folder));
  });
  const field = (name: keyof typeof BLANK) => ({
    name,
    label: text[name],
    value: typed[name],
    onChange: (value: string) => setTyped((now) => ({ ...now, [name]: value })),
  });
  return (
    <FormDialog
      title={text.title}
      action={preview ? text.action : words.preview}
      ready={request.folder !== "" && request.names.length > 0 && isPercent && seed !== undefined}
      busy={previewing.isPending || cutting.isPending}
      onSubmit={() => (preview ? cutting.run() : previewing.run(request))}
      onClose={closeDialog}
    >
      <TextField {...field("names")} hint={text.namesHint} />
      <PathField {...field("folder")} pickers={["folder"]} />
      <TextField {...field("filter")} placeholder={optional} hint={text.filterHint} />
      <div className="field-row">
        <TextField {...field("overlap")} hint={text.overlapHint} aria-invalid={!isPercent} />
        <TextField {...field("seed")} hint={text.seedHint} aria-invalid={seed === undefined} />
      </div>
      <Checkbox name="images" label={text.images} checked={withImages} onChange={setWithImages} />
      {(withPathIds || hasPathIds) && (
        <Checkbox
          name="path-ids"
          label={text.pathIds}
          checked={withPathIds}
          onChange={setWithPathIds}
        />
      )}
      {preview && <Preview report={preview} />}
      {isPreviewed && <ErrorCallout error={previewing.error ?? cutting.error} />}
    </FormDialog>
  );
}
