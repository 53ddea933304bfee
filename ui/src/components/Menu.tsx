import { Check, ChevronDown } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { Fragment, useId, useRef } from "react";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { Button } from "./Button";
import { classes } from "./classes";

interface MenuProps extends Pick<DropdownMenu.DropdownMenuProps, "open" | "onOpenChange"> {
  trigger: ReactElement;
  triggerId?: string;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, triggerId, align = "start", children, ...root }: MenuProps) {
  const ownId = useId();
  const id = triggerId ?? ownId;
  // A focused trigger would take the arrow keys, so the focus returns to it only if it was opened
  // by key.
  const triggerHadFocus = useRef(false);
  return (
    <DropdownMenu.Root modal={false} {...root}>
      <DropdownMenu.Trigger
        asChild
        id={id}
        onKeyDown={({ key }) => {
          triggerHadFocus.current = ["Enter", " ", "ArrowDown"].includes(key);
        }}
      >
        {trigger}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        {/* The portal is outside every landmark, so it brings its own. */}
        <section aria-labelledby={id}>
          <DropdownMenu.Content
            aria-labelledby={id}
            className="menu"
            align={align}
            sideOffset={4}
            collisionPadding={8}
            onCloseAutoFocus={(event) => {
              if (!triggerHadFocus.current) event.preventDefault();
              triggerHadFocus.current = false;
            }}
          >
            {children}
          </DropdownMenu.Content>
        </section>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuItem({
  icon: Icon,
  children,
  ...rest
}: ComponentProps<typeof DropdownMenu.Item> & { icon?: LucideIcon }) {
  return (
    <DropdownMenu.Item className="menu-item" {...rest}>
      {Icon && <Icon size={14} aria-hidden />}
      {children}
    </DropdownMenu.Item>
  );
}

export function MenuSeparator() {
  return <DropdownMenu.Separator className="menu-separator" />;
}

export function MenuTick() {
  return (
    <span className="menu-tick">
      <DropdownMenu.ItemIndicator asChild>
        <Check size={14} aria-hidden />
      </DropdownMenu.ItemIndicator>
    </span>
  );
}

export interface Option<Value extends string = string> {
  value: Value;
  label: ReactNode;
  /** In a menu, a line under the label. */
  hint?: string;
  /** In a menu, the heading over neighbours that share it. */
  group?: string;
}

interface SelectProps<Value extends string> extends Pick<MenuProps, "open" | "onOpenChange"> {
  /** What is read out before the chosen option, and shown while there is none. */
  label: string;
  value: Value | null;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
  small?: boolean;
  variant?: "default" | "ghost";
  disabled?: boolean;
  className?: string;
}

/**
 * A drop-down choice. It is built on a menu, because a closed native select would change its value
 * on a one-letter shortcut.
 */
export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
  open,
  onOpenChange,
  className,
  ...button
}: SelectProps<Value>) {
  const chosen = options.find((option) => option.value === value);
  const id = useId();
  const chosenId = useId();
  const trigger = (
    <Button
      aria-label={label}
      aria-labelledby={`${id} ${chosenId}`}
      className={classes("select", className)}
      {...button}
    >
      <span id={chosenId} className="truncate">
        {chosen?.label ?? (value || label)}
      </span>
      <ChevronDown size={13} aria-hidden />
    </Button>
  );
  return (
    <Menu trigger={trigger} triggerId={id} open={open} onOpenChange={onOpenChange}>
      <DropdownMenu.RadioGroup
        value={value ?? undefined}
        onValueChange={(picked) => onChange(picked as Value)}
      >
        {options.map(({ group, hint, ...option }, index) => (
          <Fragment key={option.value}>
            {group !== options[index - 1]?.group && (
              <DropdownMenu.Label className="menu-group">{group}</DropdownMenu.Label>
            )}
            <DropdownMenu.RadioItem value={option.value} className="menu-item">
              {value !== null && <MenuTick />}
              {hint ? (
                <div>
                  {option.label}
                  <p className="field-hint">{hint}</p>
                </div>
              ) : (
                option.label
              )}
            </DropdownMenu.RadioItem>
          </Fragment>
        ))}
      </DropdownMenu.RadioGroup>
    </Menu>
  );
}
