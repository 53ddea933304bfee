import { Replace, SearchX } from "lucide-react";
import type { KeyboardEvent } from "react";
import { useOperation } from "../../../api";
import type { Replacement } from "../../../api";
import { isComposing } from "../../../commands";
import {
  Button,
  Callout,
  Checkbox,
  Empty,
  ErrorCallout,
  Kbd,
  Loading,
  TextField,
  Tooltip,
  TOP,
} from "../../../components";
import { useText } from "../../../i18n";
import { VisibleText } from "../../../shared/editor";
import { focusTool } from "../../../shared/tools/focusTool";
import { useFilterScope } from "../../../shared/tools/useFilterScope";
import { useDebounced } from "../../../state/useDebounced";
import { LastChange, useBulkChange } from "../bulkChange";
import { useCuration, useForm } from "../state";
import { strings as curationStrings } from "../strings";
import { useAfterRefetch } from "../useAfterRefetch";
import { useApplyKey } from "../useApplyKey";
import { MatchList } from "./MatchList";
import { strings } from "./strings";

/** Enter moves the focus to the matches. It never applies them. */
function leaveOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey || isComposing(event)) return;
  event.preventDefault();
  focusTool();
}

/**
 * Shows the typed text again if it has characters that an input hides: a space at either end, a tab
 * or an invisible character.
 */
function InvisibleCharacters({ typed }: { typed: string }) {
  if (!/^\s|\s$|[^\S ]|\p{C}/u.test(typed)) return null;
  return (
    <code className="replace-unseen" aria-hidden>
      <VisibleText whiteSpace text={typed} />
    </code>
  );
}

function KeyHints() {
  const { hints } = useText(strings);
  return (
    <span className="row muted replace-hints">
      <Kbd keys="j" />
      <Kbd keys="k" /> <span>{hints.move}</span>
      <Kbd keys="x" /> <span>{hints.toggle}</span>
      <Kbd keys="Enter" /> <span>{hints.review}</span>
    </span>
  );
}

export function ReplaceTool() {
  const text = useText(strings);
  const { title: group } = useText(curationStrings);
  const [form, change] = useForm("replace");
  const previewed = useDebounced(form);
  const preview = useOperation("preview_replace", previewed, {
    enabled: previewed.find !== "",
    keepPrevious: true,
  });
  const replacing = useBulkChange("replace", text.done);
  const edit = (part: Partial<Replacement>) => {
    if (!replacing.isPending) replacing.reset();
    useCuration.setState({ cursor: TOP });
    change(part);
  };
  const scope = useFilterScope(form.filter, (filter) => edit({ filter }));
  // The excluded samples are kept while a search is refined, and cleared for a new search.
  const editFind = (find: string) => {
    const refines = find !== "" && (find.includes(form.find) || form.find.includes(find));
    edit(refines ? { find } : { find, except: [] });
  };

  const searching = form.find !== "";
  const found = searching && !preview.isError ? preview.data : undefined;
  const isPreviewed = previewed === form && !preview.isPlaceholderData;
  const isCurrent = isPreviewed && !preview.isFetching;
  const samples = found?.samples ?? 0;
  const ready = isPreviewed && samples > 0 && !replacing.isPending;
  const apply = useAfterRefetch(preview, ready, () => {
    if (!scope.isReported()) return;
    focusTool();
    replacing.run(previewed);
  });
  useApplyKey(group, text.apply, ready, apply);

  const except = new Set(form.except);
  const results = () => {
    if (!searching) return <Empty icon={Replace} title={text.start} hint={text.startHint} />;
    if (preview.error) return <ErrorCallout error={preview.error} />;
    if (!found || (found.shown.length === 0 && !isCurrent)) return <Loading />;
    if (found.shown.length === 0)
      return <Empty icon={SearchX} title={text.nothing} hint={text.nothingHint} />;
    return (
      <MatchList
        matches={found.shown}
        except={except}
        outdated={!isCurrent}
        onExcept={(except) => change({ except })}
      />
    );
  };

  return (
    <>
      <div className="field-row replace-fields">
        <TextField
          data-first
          name="find"
          label={text.find}
          value={form.find}
          onChange={editFind}
          onKeyDown={leaveOnEnter}
        >
          <InvisibleCharacters typed={form.find} />
        </TextField>
        <TextField
          name="replace"
          label={text.replaceWith}
          placeholder={text.deletes}
          value={form.replace}
          onChange={(replace) => edit({ replace })}
          onKeyDown={leaveOnEnter}
        >
          <InvisibleCharacters typed={form.replace} />
        </TextField>
      </div>
      <div className="replace-options">
        <Checkbox
          name="ignore-case"
          label={text.ignoreCase}
          checked={form.ignore_case}
          onChange={(ignore_case) => edit({ ignore_case })}
        />
        <Checkbox
          name="regex"
          label={text.regex}
          checked={form.regex}
          onChange={(regex) => edit({ regex })}
        />
        {form.regex && <span className="field-hint">{text.regexHint}</span>}
      </div>
      {scope.bar}
      <LastChange tool="replace" describe={text.done} />
      <ErrorCallout error={replacing.error} />
      <div className="replace-results">{results()}</div>
      {found?.truncated && (
        <Callout tone="warn">
          <p>{text.partial(found.shown.length)}</p>
        </Callout>
      )}
      <footer className="row">
        <Tooltip content={text.apply} keys="Mod+Enter">
          <Button name="apply" variant="primary" disabled={!ready} onClick={apply}>
            {samples > 0 && form.replace === "" ? text.deleteIn(samples) : text.replaceIn(samples)}
          </Button>
        </Tooltip>
        <span className="replace-count" role="status">
          {found && found.shown.length > 0 && text.count(found.matches, samples)}
          {except.size > 0 && <span className="muted"> {text.leftOut(except.size)}</span>}
        </span>
        {except.size > 0 && (
          <Button small onClick={() => change({ except: [] })}>
            {text.includeAll}
          </Button>
        )}
        <span className="spacer" />
        {found && found.shown.length > 0 && except.size === 0 && <KeyHints />}
      </footer>
    </>
  );
}
