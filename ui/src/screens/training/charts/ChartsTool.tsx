import { ChartColumn } from "lucide-react";
import { DEFAULTS, useOperation, write } from "../../../api";
import type { ChartRecipe } from "../../../api";
import {
  Checkbox,
  Empty,
  ErrorCallout,
  Field,
  Loading,
  Segmented,
  TextField,
} from "../../../components";
import { useText } from "../../../i18n";
import { wholeNumber } from "../../../i18n/numbers";
import { createWorkspaceStore, useLocale } from "../../../state";
import { OutputFolderForm } from "../../../shared/tools/OutputFolderForm";
import { SeedField } from "../SeedField";
import { Gallery } from "./Gallery";
import { KINDS, strings } from "./strings";

const LANGUAGES = [
  { value: "en", label: "English" },
  { value: "zh", label: "中文" },
] as const;
const MAX_CHARTS = 100_000;
const PREVIEWS = 8;

/** The language is the window's until one is chosen, and the count is 0 while its field is empty. */
const useRecipe = createWorkspaceStore<Omit<ChartRecipe, "language"> & Partial<ChartRecipe>>({
  kinds: [...KINDS],
  count: DEFAULTS.chart_count,
  seed: 0,
});

export function ChartsTool() {
  const text = useText(strings);
  const locale = useLocale();
  const { kinds, language = locale, count, seed } = useRecipe();
  const recipe = { kinds, language, count, seed };
  const hasKinds = kinds.length > 0;
  const { data, error, isPlaceholderData } = useOperation(
    "preview_charts",
    { ...recipe, count: Math.min(count || PREVIEWS, PREVIEWS) },
    { enabled: hasKinds, keepPrevious: true },
  );
  return (
    <>
      <p className="tool-intro">{text.intro}</p>
      <div className="row charts-kinds" role="group" aria-label={text.kindsLabel}>
        {KINDS.map((kind) => (
          <Checkbox
            key={kind}
            name={kind}
            label={text.kinds[kind]}
            checked={kinds.includes(kind)}
            onChange={(wanted) =>
              useRecipe.setState({
                kinds: KINDS.filter((each) => (each === kind ? wanted : kinds.includes(each))),
              })
            }
          />
        ))}
      </div>
      <div className="row charts-settings">
        <Field label={text.language}>
          <Segmented
            label={text.language}
            value={language}
            options={LANGUAGES}
            onChange={(language) => useRecipe.setState({ language })}
          />
        </Field>
        <TextField
          data-first
          name="count"
          className="input training-number"
          label={text.count}
          inputMode="numeric"
          value={count ? String(count) : ""}
          onChange={(typed) =>
            useRecipe.setState({ count: wholeNumber(typed || "0", 0, MAX_CHARTS) ?? count })
          }
        />
        <SeedField seed={seed} onChange={(seed) => useRecipe.setState({ seed })} />
      </div>
      <ErrorCallout error={error} />
      {!hasKinds && <Empty icon={ChartColumn} title={text.noKinds} />}
      {hasKinds && !data && !error && <Loading />}
      {hasKinds && data && <Gallery charts={data} isStale={isPlaceholderData} />}
      <OutputFolderForm
        tool="charts"
        action={text.write}
        icon={ChartColumn}
        importable
        disabled={!hasKinds || count === 0}
        generate={(target) => write("write_charts", { recipe, ...target }, { refresh: "none" })}
      />
    </>
  );
}
