import type { SourceFormat } from "../../api";
import { Field, PathField, Select, TextField } from "../../components";
import { common, useText } from "../../i18n";
import { EncodingField } from "./ReadingFields";
import { KINDS, toRequest } from "./source";
import type { Source } from "./source";
import { strings } from "./strings";
import { TableMapper } from "./TableMapper";

const OF_PAGES: (SourceFormat | undefined)[] = ["omnidocbench", "page_xml", "alto", "hocr"];

interface FormatFieldsProps {
  source: Source;
  /** What the latest preview of this path found. */
  recognised?: SourceFormat;
  again: boolean;
  busy: boolean;
  onType: (part: Partial<Source>) => void;
  onChoose: (part: Partial<Source>) => void;
}

/** The format, and whatever that format leaves open. */
export function FormatFields(props: FormatFieldsProps) {
  const { source, recognised, again, busy, onType, onChoose } = props;
  const text = useText(strings);
  const words = useText(common);
  const format = source.format || recognised;
  const automatic =
    recognised && !source.format ? text.recognised(text.formats[recognised]) : text.recognise;
  const formats = Object.entries(text.formats) as [SourceFormat, string][];
  return (
    <>
      <div className="field-row">
        <Field label={text.format}>
          <Select
            label={text.format}
            value={source.format}
            options={[
              { value: "", label: automatic },
              ...formats.map(([value, label]) => ({ value, label })),
            ]}
            onChange={(format) =>
              onChoose({ format, labels: "", text_field: "", table: {}, roles: {} })
            }
          />
        </Field>
        {!OF_PAGES.includes(format) && (
          <Field label={text.kind} hint={text.kindHint}>
            <Select
              label={text.kind}
              value={source.kind}
              options={KINDS.map((value) => ({ value, label: text.kinds[value || "unsaid"] }))}
              onChange={(kind) => onChoose({ kind })}
            />
          </Field>
        )}
        <EncodingField source={source} again={again} onChoose={onChoose} />
      </div>
      {(!format || format === "images" || source.labels !== "") &&
        !/\.pdf\s*$/i.test(source.path) && (
          <PathField
            name="labels"
            label={text.labels}
            hint={text.labelsHint}
            placeholder={words.optional}
            pickers={["folder"]}
            readOnly={busy}
            value={source.labels}
            onChange={(labels) => onType({ labels })}
          />
        )}
      {(format === "labelme" || format === "label_studio") && (
        <TextField
          name="text-field"
          label={text.textField}
          hint={text.textFieldHint}
          placeholder={text.automatic}
          readOnly={busy}
          value={source.text_field}
          onChange={(text_field) => onType({ text_field })}
        />
      )}
      {(format === "imagefolder" || format === "parquet") && (
        <TextField
          name="label-column"
          label={text.labelColumn}
          placeholder={text.automatic}
          readOnly={busy}
          value={source.table.columns?.[0]?.column ?? ""}
          onChange={(column) =>
            onType({ table: column ? { columns: [{ column, role: "label" }] } : {} })
          }
        />
      )}
      {format === "table" && source.path.trim() !== "" && (
        <TableMapper
          request={toRequest(source)}
          mapping={source.table}
          busy={busy}
          onChange={(part) => onType({ table: { ...source.table, ...part } })}
        />
      )}
    </>
  );
}
