import { ArrowRight, Images, SearchX } from "lucide-react";
import { useOperation } from "../../api";
import { useCommands } from "../../commands";
import { Button, Empty, Failure, Loading, Segmented, Tooltip } from "../../components";
import { useText } from "../../i18n";
import { FilterBar } from "../../shared/filter";
import { QueueSelect } from "../../shared/queue/QueueSelect";
import {
  openReview,
  selectSamples,
  showDialog,
  useLayout,
  useNavigation,
  useOverview,
} from "../../state";
import { SampleTable } from "./SampleTable";
import { SelectionBar } from "./SelectionBar";
import { strings } from "./strings";
import { useTable } from "./useTable";

const ROW_LINES = { small: 2, medium: 4, large: 8 };
type RowSize = keyof typeof ROW_LINES;
const ROW_SIZES = Object.keys(ROW_LINES) as RowSize[];

function NothingListed({ onClear }: { onClear: () => void }) {
  const text = useText(strings);
  return useOverview().counts.total === 0 ? (
    <Empty icon={Images} title={text.noSamples}>
      <Button onClick={() => showDialog({ kind: "import" })}>{text.import}</Button>
    </Empty>
  ) : (
    <Empty icon={SearchX} title={text.noMatch}>
      <Button onClick={onClear}>{text.clearFilters}</Button>
    </Empty>
  );
}

export function SamplesScreen() {
  const text = useText(strings);
  const query = useNavigation((navigation) => navigation.reviewQuery);
  const [size, setSize] = useLayout<RowSize>("samples.rowSize", "medium");
  const list = useOperation("ids", query, { keepPrevious: true });
  const table = useTable(query, list.data ?? []);
  const any = table.ids.length > 0;
  const reviewAll = () => openReview(query);
  useCommands([
    {
      id: "samples.reviewAll",
      group: text.title,
      title: text.reviewThese,
      keys: ["r"],
      enabled: any,
      run: reviewAll,
    },
  ]);

  const body = () => {
    if (list.error) return <Failure error={list.error} onRetry={list.refetch} />;
    if (list.isPending) return <Loading />;
    if (!any)
      return (
        <NothingListed onClear={() => selectSamples({ ...query, queue: "all", filter: {} })} />
      );
    return <SampleTable key={size} query={query} table={table} lines={ROW_LINES[size]} />;
  };
  return (
    <>
      <div className="toolbar">
        <QueueSelect query={query} />
        <FilterBar
          filter={query.filter ?? {}}
          onChange={(filter) => selectSamples({ ...query, filter })}
        />
        <Segmented
          label={text.rowSize}
          value={size}
          options={ROW_SIZES.map((value) => ({ value, label: text.sizes[value] }))}
          onChange={setSize}
        />
        <Tooltip content={text.reviewThese} keys="r">
          <Button variant="primary" disabled={!any} onClick={reviewAll}>
            {text.reviewThese}
            <ArrowRight size={14} aria-hidden />
          </Button>
        </Tooltip>
      </div>
      {body()}
      {list.data && <SelectionBar table={table} />}
    </>
  );
}
