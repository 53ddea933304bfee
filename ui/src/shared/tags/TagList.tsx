import { Command } from "cmdk";
import { Check } from "lucide-react";
import { useState } from "react";
import type { Tag } from "../../api";
import { Badge } from "../../components";
import { useLocalised, useText } from "../../i18n";
import { findTags } from "./findTags";
import { strings } from "./strings";

interface TagListProps {
  tags: Tag[];
  chosen: string[];
  onToggle: (tag: string) => void;
}

/** Tags to put on and take off by type-ahead. */
export function TagList({ tags, chosen, onToggle }: TagListProps) {
  const text = useText(strings);
  const localised = useLocalised();
  const [search, setSearch] = useState("");
  const toggle = (tag: string) => {
    onToggle(tag);
    setSearch("");
  };
  return (
    <Command
      className="tag-picker"
      label={text.searchTags}
      shouldFilter={false}
      vimBindings={false}
      loop
    >
      <Command.Input
        className="input"
        placeholder={text.searchTags}
        value={search}
        onValueChange={setSearch}
      />
      <Command.List>
        <Command.Empty className="menu-item muted">{text.noSuchTag}</Command.Empty>
        {findTags(tags, search).map((tag) => (
          <Command.Item
            key={tag.id}
            value={tag.id}
            className="menu-item"
            aria-checked={chosen.includes(tag.id)}
            onSelect={() => toggle(tag.id)}
          >
            <span className="menu-tick">
              {chosen.includes(tag.id) && <Check size={14} aria-hidden />}
            </span>
            <span className="tag-name">{localised(tag.name)}</span>
            {tag.severe && <Badge tone="bad">{text.severe}</Badge>}
            <span className="spacer" />
            <small className="muted truncate">{tag.id}</small>
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}
