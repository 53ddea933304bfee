import type { ImportRequest, PlanRole, SourceFormat, TableMapping } from "../../api";

export const KINDS = ["", "text", "code", "table", "formula", "chart", "seal", "page"] as const;

/** The form's fields, as typed. An empty one leaves the choice to core. */
export interface Source {
  path: string;
  format: SourceFormat | "";
  labels: string;
  scheme: string;
  kind: (typeof KINDS)[number];
  text_field: string;
  table: TableMapping;
  roles: Record<string, PlanRole>;
  encoding: string;
  dpi: string;
  text_layer?: boolean;
  allowed_folders: string[];
  skip_invalid: boolean;
  replace_labels: boolean;
  match_names: boolean;
}

/**
 * The form's values for a new path. Choices that were made for one file do not carry over to the
 * next.
 */
export function choicesForPath(path: string) {
  const format = /\.([ct]sv|xls[xmb]?|ods)\s*$/i.test(path) ? "table" : "";
  const choices = {
    text_field: "",
    table: {},
    roles: {},
    encoding: "",
    dpi: "",
    text_layer: undefined,
    allowed_folders: [],
    replace_labels: false,
    match_names: false,
  };
  return { path, format, ...choices } satisfies Partial<Source>;
}

export function newSource(path: string): Source {
  return { ...choicesForPath(path), labels: "", scheme: "", kind: "", skip_invalid: false };
}

function trimmedOrUnset(text = ""): string | undefined {
  return text.trim() || undefined;
}

export function toRequest(source: Source): ImportRequest {
  const { path, format, labels, scheme, kind, text_field, table, encoding, dpi, ...switches } =
    source;
  return {
    path: path.trim(),
    format: format || undefined,
    labels: trimmedOrUnset(labels),
    scheme: trimmedOrUnset(scheme),
    kind: kind || undefined,
    text_field: trimmedOrUnset(text_field),
    encoding: encoding || undefined,
    dpi: dpi ? Number(dpi) : undefined,
    table: {
      ...table,
      template: trimmedOrUnset(table.template),
      images: trimmedOrUnset(table.images),
      rows_at: trimmedOrUnset(table.rows_at),
    },
    ...switches,
  };
}

/** The chosen roles with one more. Only one part can be chosen as the labels. */
export function withRole(roles: Source["roles"], path: string, role: PlanRole): Source["roles"] {
  const others = Object.entries(roles).filter(([, other]) => role !== "labels" || other !== role);
  return { ...Object.fromEntries(others), [path]: role };
}
