export { ContentEditor, useContent } from "./ContentEditor";
export { MatchView } from "./MatchView";
