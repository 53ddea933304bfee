/** Runs asynchronous tasks one at a time, in the order in which they were added. */
export class SerialQueue {
  private last: Promise<unknown> = Promise.resolve();
  private unfinished = 0;

  /** Whether no task is running or waiting. */
  get isIdle(): boolean {
    return this.unfinished === 0;
  }

  /** Runs `task` after the earlier tasks have ended, whether or not they failed. */
  enqueue<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    this.unfinished += 1;
    const result = this.last.then(task).finally(() => {
      this.unfinished -= 1;
    });
    this.last = result.catch(() => undefined);
    return result;
  }

  /**
   * Like `enqueue`, but an idle queue starts the task before this returns. A task that returns no
   * promise then leaves the queue idle.
   */
  runOrEnqueue(task: () => Promise<void> | void): void {
    if (!this.isIdle) return void this.enqueue(task);
    const running = task();
    if (running) void this.enqueue(() => running);
  }

  /** Resolves once the tasks added so far have ended. */
  async drained(): Promise<void> {
    await this.last;
  }
}
