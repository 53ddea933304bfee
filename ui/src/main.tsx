import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { call, queryClient } from "./api";
import { watchPulse } from "./api/pulse";
import { App } from "./app/App";
import { ErrorBoundary } from "./app/ErrorBoundary";
import "./app/styles.css";
import { TooltipLayer } from "./components";
import { applySession, toastError } from "./state";

async function start(root: HTMLElement): Promise<void> {
  // The first paint waits for the preferences, so it is never in the wrong language or theme.
  await Promise.all([call("session", null), watchPulse()])
    .then(([session]) => applySession(session))
    .catch(toastError);
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <ErrorBoundary>
          <App />
        </ErrorBoundary>
        <TooltipLayer />
      </QueryClientProvider>
    </StrictMode>,
  );
}

const root = document.getElementById("root");
if (root) void start(root);
