/** One request to core. */
export interface Message {
  operation: string;
  request: unknown;
  /** The number by which a read can be abandoned. */
  ticket?: number;
  /** Whether it changes nothing, and so may be sent again. */
  isRead: boolean;
}
