import { EyeOff, RotateCw, SlidersHorizontal, Trash2, X } from "lucide-react";
import type { RegionView } from "../../../../api";
import { Popover, Select } from "../../../../components";
import { useSchemeNames, useText } from "../../../../i18n";
import { CommandButton } from "../../../../shared/keymap/CommandButton";
import { useClassOptions } from "../../../../shared/outlines/regionNames";
import { Attributes } from "../../sample/Attributes";
import { editRegions, reorder, rotate, toggleIgnored } from "../actions";
import type { Page } from "../state";
import { strings } from "./strings";
import { deleteSelected } from "./useRegionCommands";

/**
 * The selected region's fields. A change of class, rotation or ignoring applies to every selected
 * region.
 */
export function RegionBar({ page, region }: { page: Page; region: RegionView }) {
  const text = useText(strings);
  const names = useSchemeNames();
  const classOptions = useClassOptions();
  const { id, selected } = page;
  const others = page.regions.filter((it) => it.place !== null && it !== region).length;
  const places = Array.from({ length: others + 1 }, (_, index) => String(index + 1));
  const setPlace = (place: string) =>
    place
      ? reorder(id, region.id, () => Number(place))
      : editRegions(id, [region.id], () => ({ order: null }));

  return (
    <header className="pane-bar region-bar">
      <Select
        small
        variant="ghost"
        label={text.place}
        value={String(region.place ?? "")}
        options={[
          ...places.map((value) => ({ value, label: value })),
          { value: "", label: text.unordered },
        ]}
        onChange={setPlace}
        {...page.pickerProps("place")}
      />
      <Select
        small
        variant="ghost"
        className="region-class-select"
        label={text.class}
        value={region.class}
        options={classOptions}
        onChange={(value) => editRegions(id, selected, () => ({ class: value }))}
        {...page.pickerProps("class")}
      />
      <span className="spacer" />
      <CommandButton
        command="rotateRegion"
        variant="ghost"
        icon={RotateCw}
        onClick={() => rotate(id, selected, 1)}
      >
        {region.rotation ? `${region.rotation}°` : null}
      </CommandButton>
      <CommandButton
        command="ignore"
        icon={EyeOff}
        aria-pressed={region.ignore}
        onClick={() => toggleIgnored(id, selected)}
      />
      <Popover
        label={text.attributes}
        className="details-pane region-attributes"
        align="end"
        trigger={<CommandButton command="regionAttributes" icon={SlidersHorizontal} />}
        onCloseAutoFocus={(event) => event.preventDefault()}
        {...page.pickerProps("attributes")}
      >
        <b>{`${text.attributes} · ${names.class(region.class)}`}</b>
        <Attributes sample={page.sample} region={region} />
      </Popover>
      <CommandButton command="remove" icon={Trash2} onClick={() => deleteSelected(page)} />
      <CommandButton command="letGo" icon={X} onClick={() => page.choose(null)} />
    </header>
  );
}
