// The connection to the server: signing in, the socket on which changes are pushed, and finding the
// server again after losing it.

import { create } from "zustand";

const RETRY_MS = 1000;
/** The server sends a heartbeat every five seconds. */
const SILENCE_MS = 16_000;

/** Tells this page from the person's others, so that each has a queue of its own. */
const TAB = crypto.getRandomValues(new Uint32Array(1))[0];
/** The server's key for the person that this page was opened as. Another tab can change the cookie. */
let person: string | null = null;

/** The query that says which page a request is from. */
export const fromTab = () => `tab=${TAB}${person === null ? "" : `&person=${person}`}`;

interface Connection {
  status: "connected" | "lost" | "signed_out";
  /** How many times the socket has opened. The server may have restarted before each. */
  opened: number;
}

export const useConnection = create<Connection>(() => ({ status: "connected", opened: 0 }));

const listeners: ((pushed: unknown) => void)[] = [];
let silence = new AbortController();
let dropSocket = (): void => undefined;

export function onPushed(listener: (pushed: unknown) => void): void {
  listeners.push(listener);
}

/** Aborts when the server falls silent. A request could otherwise wait for minutes on a dead link. */
export const untilSilence = () => silence.signal;

/** Reports a request that did not get through. The server is then looked for until it answers. */
export function noteFailure(status: "lost" | "signed_out"): void {
  useConnection.setState({ status });
  dropSocket();
}

export function whenConnected(): Promise<void> {
  return new Promise((resolve) => {
    const check = ({ status }: Connection) => {
      if (status !== "connected") return;
      stop();
      resolve();
    };
    const stop = useConnection.subscribe(check);
    check(useConnection.getState());
  });
}

/** Trades the token in the address for a cookie, and takes it out of the address bar. */
export async function signIn(): Promise<boolean> {
  const token = /^#token=(\w+)/.exec(location.hash)?.[1];
  if (token === undefined) return false;
  history.replaceState(null, "", location.pathname);
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch("/sign-in", { method: "POST", headers }).catch(() => null);
  return response?.ok === true;
}

export async function signOut(): Promise<void> {
  await fetch("/sign-out", { method: "POST" });
  location.reload();
}

/** Asks whether the server is there. Where a proxy passes no socket, this stands in for one. */
async function probe(): Promise<void> {
  const request = { method: "POST", signal: AbortSignal.timeout(SILENCE_MS) };
  const response = await fetch(`/api/pulse?${fromTab()}`, request).catch(() => null);
  const poll: unknown = response?.ok && (await response.json().catch(() => null));
  person ??= response?.headers.get("errata-person") ?? null;
  const failure = response?.status === 401 ? "signed_out" : "lost";
  useConnection.setState({ status: poll ? "connected" : failure });
  if (poll) listeners.forEach((listener) => listener({ poll, edited: null, present: [] }));
}

/** Resolves when the socket has closed, or has been given up. */
function listen(): Promise<void> {
  const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/changes?${fromTab()}`);
  return new Promise((resolve) => {
    const giveUp = () => {
      silence.abort();
      silence = new AbortController();
      noteFailure("lost");
    };
    let watchdog = setTimeout(giveUp, SILENCE_MS);
    dropSocket = () => {
      clearTimeout(watchdog);
      socket.onclose = null;
      socket.close();
      resolve();
    };
    socket.onclose = dropSocket;
    socket.onopen = () =>
      useConnection.setState(({ opened }) => ({ status: "connected", opened: opened + 1 }));
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, SILENCE_MS);
      if (data) listeners.forEach((listener) => listener(JSON.parse(data)));
    };
  });
}

async function stayConnected(): Promise<void> {
  for (;;) {
    if (useConnection.getState().status === "connected") await listen();
    await probe();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Follows the server for as long as the page is open. Resolves once it has been asked for the first time. */
export async function connect(): Promise<void> {
  await probe();
  void stayConnected();
}
