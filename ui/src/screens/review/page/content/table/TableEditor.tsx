import {
  useCallback,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { call, type GridCell } from "../../../../../api";
import { useText } from "../../../../../i18n";
import { fieldKey, LabelEditor, registerField, type Draft } from "../../../../../shared/editor";
import { followCaret } from "../../../../../shared/places/caret";
import { toastError, useLayout } from "../../../../../state";
import { Problem, MarkupError } from "../../../../../shared/rendered/Problem";
import { strings as renderedStrings } from "../../../../../shared/rendered/strings";
import { CellInput } from "./CellInput";
import { EditableGrid } from "./EditableGrid";
import { GridModel, type Tables } from "./GridModel";
import { isDrawable } from "../../../../../shared/rendered/GridTable";
import { GridTools } from "./GridTools";
import { strings } from "./strings";

const CORE_TABLES: Tables = {
  read: (markup) => call("table_grid", { markup }),
  change: (markup, change) => call("change_table", { markup, change }),
  onError: toastError,
};

const isOtsl = (markup: string) => /<(fcel|ecel|nl)>/.test(markup) && !/<table/i.test(markup);

interface TableEditorProps {
  sample: string;
  region?: string;
  draft: Draft;
  markup: string;
  doubtedCell?: GridCell;
}

/** A table as a grid, above its source if that is wanted. Both edit the one draft. */
export function TableEditor({ sample, region, draft, markup, doubtedCell }: TableEditorProps) {
  const text = useText(strings);
  const { tooLarge } = useText(renderedStrings);
  const model = useMemo(() => new GridModel(draft, CORE_TABLES), [draft]);
  const state = useSyncExternalStore(model.subscribe, () => model.state);
  const input = useRef<HTMLTextAreaElement>(null);
  const [focused, setFocused] = useState(false);
  const [sourceWanted, setSourceWanted] = useLayout("table.source", false);
  const { grid, error, selection } = state;
  const loading = !grid && !error;
  const usable = grid !== null && !error && grid.rows > 0 && isDrawable(grid);
  // Once the source has had to be shown it stays, or correcting it would close it while the user
  // types.
  const [sourceNeeded, setSourceNeeded] = useState(false);
  if (!loading && !usable && !sourceNeeded) setSourceNeeded(true);
  const sourceShown = sourceWanted || sourceNeeded;
  const focus = useCallback(() => input.current?.focus({ preventScroll: true }), []);

  useLayoutEffect(() => {
    if (!usable) return;
    return registerField(fieldKey({ sample, name: "label", region }), (typedAhead) => {
      focus();
      if (typedAhead) model.type(typedAhead);
    });
  }, [sample, region, model, usable, focus]);

  return (
    <>
      <GridTools
        model={model}
        state={state}
        notation={isOtsl(markup) ? "otsl" : "html"}
        focused={focused && usable}
        sourceShown={sourceShown}
        onSource={() => {
          setSourceWanted(!sourceShown);
          setSourceNeeded(false);
        }}
        onUse={focus}
      />
      {loading && <div className="grid-frame" />}
      {error !== undefined && <MarkupError error={error} />}
      {usable && (
        <div className="grid-frame">
          <div className="grid-sheet">
            <EditableGrid
              model={model}
              grid={grid}
              selection={selection}
              doubtedCell={doubtedCell}
              onPoint={focus}
            />
            <CellInput ref={input} model={model} state={state} onFocusChange={setFocused} />
          </div>
        </div>
      )}
      {grid && !usable && !error && (
        <Problem>{grid.rows > 0 ? tooLarge(grid.rows, grid.columns) : text.blank}</Problem>
      )}
      {sourceShown && (
        <LabelEditor
          sample={sample}
          region={region}
          draft={draft}
          secondary={loading || usable}
          extension={followCaret({ sample, region })}
        />
      )}
    </>
  );
}
