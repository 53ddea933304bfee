/** How long a test waits for the window. A shorter wait, from the environment, makes failing tests quicker to mend. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30_000);
