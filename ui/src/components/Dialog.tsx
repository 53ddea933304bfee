import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useState } from "react";
import type { ReactNode } from "react";
import { isComposing } from "../commands/keys";
import { common, useText } from "../i18n";
import { Button } from "./Button";
import { classes } from "./classes";

interface DialogProps {
  title: string;
  onClose: () => void;
  /** A wide dialog for long text. Its body takes the focus, so that keys scroll it. */
  wide?: boolean;
  /** No heading and no padding, for content that brings its own. */
  bare?: boolean;
  footer?: ReactNode;
  children: ReactNode;
}

/** A modal dialog that is open for as long as it is mounted. */
export function Dialog({ title, onClose, wide, bare, footer, children }: DialogProps) {
  const text = useText(common);
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-overlay" />
        <Radix.Content
          className={classes("dialog", wide && "dialog-wide")}
          aria-describedby={undefined}
          onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            const focusIsLost = document.activeElement === document.body;
            if (focusIsLost && opener instanceof HTMLElement) opener.focus();
          }}
        >
          <Radix.Title className={bare ? "visually-hidden" : "dialog-title"}>{title}</Radix.Title>
          {bare ? (
            children
          ) : (
            <div className="dialog-body" tabIndex={wide ? 0 : undefined}>
              {children}
            </div>
          )}
          {footer && <div className="dialog-footer">{footer}</div>}
          {!bare && (
            <Radix.Close asChild>
              <Button
                variant="ghost"
                icon={X}
                aria-label={text.close}
                className="button-icon dialog-close"
              />
            </Radix.Close>
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
