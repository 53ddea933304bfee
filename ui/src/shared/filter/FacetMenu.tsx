import { ChevronRight } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { Filter } from "../../api";
import { MenuTick } from "../../components/Menu";
import type { Facet } from "./facets";

interface FacetProps {
  facet: Facet;
  onChange: (filter: Filter) => void;
}

export function FacetItems({ facet, onChange }: FacetProps) {
  const toggle = (value: string, on: boolean) => {
    const others = facet.several ? facet.chosen.filter((chosen) => chosen !== value) : [];
    onChange(facet.choose(on ? [...others, value] : others));
  };
  return [...new Set([...facet.values, ...facet.chosen])].map((value) => (
    <DropdownMenu.CheckboxItem
      key={value}
      className="menu-item"
      checked={facet.chosen.includes(value)}
      onCheckedChange={(on) => toggle(value, on)}
      onSelect={(event) => facet.several && event.preventDefault()}
    >
      <MenuTick />
      {facet.name(value)}
    </DropdownMenu.CheckboxItem>
  ));
}

export function FacetSubmenu({ facet, onChange }: FacetProps) {
  if (facet.values.length === 0) return null;
  return (
    <DropdownMenu.Sub>
      <DropdownMenu.SubTrigger className="menu-item">
        <span className="spacer">{facet.title}</span>
        <ChevronRight size={13} className="muted" aria-hidden />
      </DropdownMenu.SubTrigger>
      <DropdownMenu.Portal>
        <DropdownMenu.SubContent className="menu" sideOffset={4} collisionPadding={8}>
          <FacetItems facet={facet} onChange={onChange} />
        </DropdownMenu.SubContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Sub>
  );
}
