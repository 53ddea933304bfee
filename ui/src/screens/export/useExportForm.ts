import { useMemo } from "react";
import { useOperation } from "../../api";
import type { ExportRequest } from "../../api";
import { rowOptions, useExportOptions, DEFAULT_OPTIONS } from "../../shared/export/options";
import type { ExportOptions } from "../../shared/export/options";
import { useFormat } from "../../shared/export/useFormat";
import { useLayout, useNavigation, useOverview, useDebounced } from "../../state";

function currentFilter() {
  const { filter = {} } = useNavigation.getState().reviewQuery;
  return Object.keys(filter).length > 0 ? filter : undefined;
}

/** What has been chosen, the request that it makes, and that request's preview. */
export function useExportForm(folder: string) {
  const { path } = useOverview();
  const formats = useFormat();
  const { format } = formats;
  const choice = formats.choices.find((it) => it.format === format);
  const [bySlice, setBySlice] = useLayout(`export.bySlice:${path}`, false);
  const version = useNavigation((navigation) => navigation.exportedVersion);
  const options = useExportOptions((all) => all[path]) ?? DEFAULT_OPTIONS;
  const change = (changed: Partial<ExportOptions>) => {
    const taken = changed.scope === "bar" && { filter: currentFilter() ?? options.filter };
    useExportOptions.setState({ [path]: { ...options, ...taken, ...changed } });
  };

  const typedFilter = options.scope === "typed" ? options.typedFilter : "";
  const request: ExportRequest = {
    folder,
    format,
    version,
    filter: options.scope === "bar" ? options.filter : {},
    without_model_made: options.withoutModelMade,
    with_history: options.withHistory,
    ...(format === "v5" && { by_slice: bySlice, without_stale: options.withoutStale }),
    ...(format === "source" && { changed: options.onlyChanged }),
    ...rowOptions(options, choice),
  };
  // The request is debounced as JSON text, so that an equal request counts as no change.
  const asked = JSON.stringify([request, typedFilter]);
  const debounced = useDebounced(asked);
  const [previewed, written] = useMemo(
    () => JSON.parse(debounced) as [ExportRequest, string],
    [debounced],
  );
  const parsed = useOperation("parse_filter", written);
  const preview = useOperation(
    "preview_export",
    { ...previewed, filter: { ...previewed.filter, ...parsed.data } },
    { keepPrevious: true, enabled: parsed.isSuccess },
  );
  const error = parsed.error ?? preview.error;
  return {
    ...formats,
    choice,
    options,
    change,
    version,
    bySlice,
    setBySlice,
    request,
    typedFilter,
    preview: {
      report: error ? undefined : preview.data,
      error,
      isCurrent: debounced === asked && !preview.isPlaceholderData,
      refetch: preview.refetch,
    },
  };
}
