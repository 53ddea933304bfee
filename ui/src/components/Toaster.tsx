import { TriangleAlert, X } from "lucide-react";
import { useEffect, useState } from "react";
import { common, useText } from "../i18n";
import { dismissToast, useToasts } from "../state/toasts";
import type { Toast } from "../state/toasts";
import { Button } from "./Button";

const NOTICE_MS = 5000;
const ERROR_MS = 15000;

function ToastView({ id, message, error, action }: Toast) {
  const text = useText(common);
  const [hovered, setHovered] = useState(false);
  useEffect(() => {
    if (hovered) return;
    const timer = setTimeout(() => dismissToast(id), error ? ERROR_MS : NOTICE_MS);
    return () => clearTimeout(timer);
  }, [id, error, hovered]);
  return (
    <div
      className="toast"
      role={error ? "alert" : "status"}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      {error && <TriangleAlert size={15} className="bad" aria-hidden />}
      <span>{message}</span>
      {action && (
        <Button
          small
          onClick={() => {
            dismissToast(id);
            action.run();
          }}
        >
          {action.label}
        </Button>
      )}
      <Button
        small
        variant="ghost"
        icon={X}
        className="button-icon"
        aria-label={text.close}
        onClick={() => dismissToast(id)}
      />
    </div>
  );
}

// Radix's toasts are not used: they take the Escape that should leave the editor.
export function Toaster() {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toaster" aria-live="polite">
      {toasts.map((shown) => (
        <ToastView key={shown.id} {...shown} />
      ))}
    </div>
  );
}
