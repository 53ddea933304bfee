import { Images } from "lucide-react";
import { DEFAULTS, useOperation, write } from "../../../api";
import type { Filter } from "../../../api";
import { Empty, ErrorCallout, Loading, TextField } from "../../../components";
import { useText } from "../../../i18n";
import { wholeNumber } from "../../../i18n/numbers";
import { useFilterScope } from "../../../shared/tools/useFilterScope";
import { createWorkspaceStore } from "../../../state";
import { OutputFolderForm } from "../../../shared/tools/OutputFolderForm";
import { SeedField } from "../SeedField";
import { SamplePreview } from "./SamplePreview";
import { strings } from "./strings";

const MAX_PAIRS = 1_000_000;

const useChoices = createWorkspaceStore<{
  filter: Filter;
  seed: number;
  count: string;
  clean: string;
}>({ filter: {}, seed: 0, count: "", clean: String(DEFAULTS.clean_pairs_percent) });

export function PairsTool() {
  const text = useText(strings);
  const { filter, seed, ...typed } = useChoices();
  const scope = useFilterScope(filter, (filter) => useChoices.setState({ filter }));
  const { data: listed, error } = useOperation("list", { filter }, { keepPrevious: true });
  const approved = listed?.filter(({ status }) => status === "approved").length;
  const count = wholeNumber(typed.count, 1, MAX_PAIRS);
  const isCountWrong = count === null && typed.count.trim() !== "";
  const clean = wholeNumber(typed.clean, 0, 100);
  return (
    <>
      <p className="tool-intro">{text.intro}</p>
      <div className="pairs-choices">
        <SeedField seed={seed} onChange={(seed) => useChoices.setState({ seed })} />
        <TextField
          name="count"
          className="input training-number"
          label={text.count}
          inputMode="numeric"
          placeholder={text.oneEach}
          aria-invalid={isCountWrong}
          value={typed.count}
          onChange={(count) => useChoices.setState({ count })}
        />
        <TextField
          name="clean"
          className="input training-number"
          label={text.clean}
          inputMode="numeric"
          placeholder="0–100"
          aria-invalid={clean === null}
          value={typed.clean}
          onChange={(clean) => useChoices.setState({ clean })}
        />
      </div>
      {scope.bar}
      <ErrorCallout error={error} />
      {!listed && !error && <Loading />}
      {listed?.length === 0 && <Empty icon={Images} title={text.none} />}
      {listed && <SamplePreview samples={listed} seed={seed} />}
      <OutputFolderForm
        tool="pairs"
        action={text.write}
        icon={Images}
        disabled={!approved || isCountWrong || clean === null}
        generate={(target) =>
          write(
            "write_pairs",
            { ...target, filter, count, clean_percent: clean ?? 0, seed },
            { refresh: "none" },
          )
        }
      />
      {approved !== undefined && <p className="muted">{text.approved(approved)}</p>}
    </>
  );
}
