import { Field, Segmented } from "../../components";
import { useText } from "../../i18n";
import type { OptionsProps } from "../../shared/export/options";
import { FilterBar } from "../../shared/filter";
import { strings } from "./strings";

const SCOPES = ["all", "bar", "typed"] as const;

export function ScopeField({ options, onChange }: OptionsProps) {
  const text = useText(strings);
  return (
    <div className="field export-scope">
      <Field label={text.samples}>
        <Segmented
          label={text.samples}
          value={options.scope}
          options={SCOPES.map((value) => ({ value, label: text.scopes[value] }))}
          onChange={(scope) => onChange({ scope })}
        />
      </Field>
      {options.scope === "bar" && (
        // Enter in the search box would otherwise start the export.
        <div onKeyDown={(event) => isSearching(event) && event.preventDefault()}>
          <FilterBar compact filter={options.filter} onChange={(filter) => onChange({ filter })} />
        </div>
      )}
      {options.scope === "typed" && (
        <div className="row">
          <input
            name="filter"
            className="input mono"
            aria-label={text.scopes.typed}
            placeholder="category:P01 status:approved"
            spellCheck={false}
            autoComplete="off"
            value={options.typedFilter}
            onChange={(event) => onChange({ typedFilter: event.target.value })}
          />
        </div>
      )}
    </div>
  );
}

function isSearching({ key, target }: { key: string; target: EventTarget }): boolean {
  return key === "Enter" && target instanceof HTMLInputElement;
}
