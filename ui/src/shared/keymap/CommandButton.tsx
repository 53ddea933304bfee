import type { ComponentProps } from "react";
import { Button, IconButton, Kbd, Tooltip } from "../../components";
import { useText } from "../../i18n";
import { KEYS, type CommandId } from "./keys";
import { commandStrings } from "./strings";

/**
 * A button for a review command, with its key in the tooltip. Without children it is only an icon.
 * A true `keyHint` shows the key on the button too. A false one hides the key, for a button that
 * the key does not act on.
 */
export function CommandButton({
  command,
  icon,
  children,
  keyHint,
  ...rest
}: ComponentProps<typeof Button> & { command: CommandId; keyHint?: boolean }) {
  const title = useText(commandStrings).titles[command];
  const keys = keyHint === false ? undefined : KEYS[command]?.[0];
  const buttonProps = { small: true, "data-command": command, ...rest };
  if (icon && !children)
    return <IconButton icon={icon} label={title} keys={keys} {...buttonProps} />;
  return (
    <Tooltip content={title} keys={keys}>
      <Button icon={icon} {...buttonProps}>
        {children}
        {keyHint && keys && <Kbd keys={keys} />}
      </Button>
    </Tooltip>
  );
}
