import { useOperation } from "../../api";
import type {
  ColumnRole,
  ImportRequest,
  MappedColumn,
  TableMapping,
  TablePreview,
} from "../../api";
import {
  Badge,
  Checkbox,
  classes,
  ErrorCallout,
  PathField,
  Select,
  TextField,
} from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { tableStrings } from "./tableStrings";

interface TableMapperProps {
  request: ImportRequest;
  mapping: TableMapping;
  busy: boolean;
  onChange: (part: TableMapping) => void;
}

/** A table's first rows under a role for each column, and how many images that finds. */
export function TableMapper({ request, mapping, busy, onChange }: TableMapperProps) {
  const text = useText(tableStrings);
  const words = useText(common);
  const { data: preview, error } = useOperation("preview_table", request, { keepPrevious: true });
  const rowsAt = /\.(json|xls[xmb]?|ods)$/i.test(request.path) && (
    <TextField
      name="rows-at"
      label={/\.json$/i.test(request.path) ? text.listPath : text.sheet}
      placeholder={words.optional}
      readOnly={busy}
      value={mapping.rows_at ?? ""}
      onChange={(rows_at) => onChange({ rows_at, columns: [] })}
    />
  );
  return (
    <>
      {rowsAt}
      <ErrorCallout error={error} />
      {preview && <Mapping preview={preview} mapping={mapping} busy={busy} onChange={onChange} />}
    </>
  );
}

function Mapping({ preview, mapping, busy, onChange }: ColumnsProps) {
  const text = useText(tableStrings);
  const words = useText(common);
  return (
    <section className="stack mapping" aria-label={text.columns}>
      <Columns preview={preview} mapping={mapping} busy={busy} onChange={onChange} />
      <div className="row mapping-counts">
        <Counts preview={preview} />
        <span className="spacer" />
        {preview.has_header !== null && (
          <Checkbox
            name="header"
            label={text.header}
            disabled={busy}
            checked={mapping.header ?? preview.has_header}
            onChange={(header) => onChange({ header, columns: [] })}
          />
        )}
      </div>
      <div className="field-row">
        <TextField
          name="template"
          label={text.template}
          hint={text.templateHint}
          placeholder={words.optional}
          readOnly={busy}
          value={mapping.template ?? ""}
          onChange={(template) => onChange({ template })}
        />
        {preview.first_row !== null && (
          <TextField
            name="first-row"
            label={text.firstRow}
            inputMode="numeric"
            placeholder={String(preview.first_row)}
            readOnly={busy}
            value={String(mapping.first_row ?? "")}
            onChange={(typed) => {
              if (/^\d{0,9}$/.test(typed)) onChange({ first_row: typed ? +typed : undefined });
            }}
          />
        )}
        <PathField
          name="images"
          label={text.images}
          placeholder={text.besideTable}
          pickers={["folder"]}
          readOnly={busy}
          value={mapping.images ?? ""}
          onChange={(images) => onChange({ images })}
        />
      </div>
    </section>
  );
}

type ColumnsProps = Omit<TableMapperProps, "request"> & { preview: TablePreview };

function Columns({ preview, mapping, busy, onChange }: ColumnsProps) {
  const text = useText(tableStrings);
  const roles = Object.entries(text.roles) as [ColumnRole, string][];
  const typedName = (column: string) =>
    mapping.columns?.find((said) => said.column === column)?.name;
  // The other columns' roles are sent too, so that core does not guess them anew. The changed
  // column goes last, so that it takes precedence.
  const change = (changed: MappedColumn) => {
    const others = preview.columns
      .filter(({ column }) => column !== changed.column)
      .map(({ column, role }) => ({ column, role, name: typedName(column) }));
    onChange({ columns: [...others, changed] });
  };
  return (
    <div className="card">
      <table className="table">
        <thead>
          <tr>
            {preview.columns.map(({ column, role, name }) => (
              <th key={column} scope="col">
                <div className="truncate mono" title={column}>
                  {column}
                </div>
                <div className="row">
                  <Select
                    small
                    label={text.roleOf(column)}
                    disabled={busy}
                    value={role}
                    options={roles.map(([value, label]) => ({ value, label }))}
                    onChange={(role) => change({ column, role })}
                  />
                  {name !== undefined && (
                    <input
                      className="input"
                      aria-label={text.nameOf(column)}
                      spellCheck={false}
                      placeholder={name}
                      readOnly={busy}
                      value={typedName(column) ?? ""}
                      onChange={(event) => change({ column, role, name: event.target.value })}
                    />
                  )}
                </div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {preview.first_rows.map((cells, row) => (
            <tr key={row}>
              {preview.columns.map(({ column, role }, index) => (
                <td key={column} className={classes("mono", role === "unused" && "muted")}>
                  <div className="truncate">{cells[index]}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Counts({ preview }: { preview: TablePreview }) {
  const text = useText(tableStrings);
  const localised = useLocalised();
  const { rows, known, found, missing, first_missing, problem } = preview;
  return (
    <p className="row" role="status">
      {problem ? (
        <span className="warn">{localised(problem)}</span>
      ) : (
        <>
          <Badge>{text.rows(rows)}</Badge>
          {known > 0 && <Badge tone="good">{text.known(known)}</Badge>}
          {found > 0 && <Badge tone="good">{text.found(found)}</Badge>}
          {missing > 0 && <Badge tone="warn">{text.missing(missing)}</Badge>}
          {first_missing && <span className="truncate mono muted">{first_missing}</span>}
        </>
      )}
    </p>
  );
}
