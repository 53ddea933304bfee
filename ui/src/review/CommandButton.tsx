import type { ComponentProps } from "react";
import { Button, IconButton, Tooltip } from "../components";
import { useText } from "../i18n";
import { commandStrings } from "./commandStrings";
import { KEYS, type CommandId } from "./keys";

/** The mouse's way to a command. Its tooltip teaches the key; without children it is an icon. */
export function CommandButton({
  command,
  icon,
  children,
  ...rest
}: ComponentProps<typeof Button> & { command: CommandId }) {
  const title = useText(commandStrings).titles[command];
  const keys = KEYS[command]?.[0];
  const shared = { small: true, "data-command": command, ...rest };
  if (icon && !children) return <IconButton icon={icon} label={title} keys={keys} {...shared} />;
  return (
    <Tooltip content={title} keys={keys}>
      <Button icon={icon} {...shared}>
        {children}
      </Button>
    </Tooltip>
  );
}
