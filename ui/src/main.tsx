import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { call, queryClient } from "./api";
import { watchPulse } from "./api/pulse";
import { App } from "./app/App";
import { NotConnected } from "./app/ConnectionNotice";
import { ErrorBoundary } from "./app/ErrorBoundary";
import "./app/styles.css";
import { TooltipLayer } from "./components";
import { connect, isServed, signIn, useConnection } from "./platform";
import { applySession, toastError } from "./state";
import { followAddress } from "./state/address";

async function start(root: HTMLElement): Promise<void> {
  const page = createRoot(root);
  if (isServed) {
    await signIn();
    // A link that is pasted into this tab changes only the address's fragment, and loads nothing.
    addEventListener("hashchange", () => void signIn().then((isNew) => isNew && location.reload()));
    await connect();
    // The reads below wait for the server.
    if (useConnection.getState().status !== "connected") page.render(<NotConnected />);
  }
  // The first paint waits for the preferences, so it is never in the wrong language or theme.
  await Promise.all([call("session", null), watchPulse()])
    .then(([session]) => applySession(session))
    .catch(toastError);
  if (isServed) followAddress();
  page.render(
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
