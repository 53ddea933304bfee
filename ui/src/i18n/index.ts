export * from "./format";
export * from "./language";
export * from "./strings";
export * from "./names";
