import ReactMarkdown from "react-markdown";
import type { Components } from "react-markdown";
import remarkGfm from "remark-gfm";

// A guide may come from anyone's file: its links go nowhere and its images load nothing.
const INERT: Components = {
  a: ({ href, children }) => (
    <span className="guide-link" title={href}>
      {children}
    </span>
  ),
  img: ({ alt }) => <span className="muted">{alt}</span>,
  table: ({ children }) => <table className="table">{children}</table>,
};

export default function Markdown({ source }: { source: string }) {
  return (
    <article className="guide-prose">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={INERT}>
        {source}
      </ReactMarkdown>
    </article>
  );
}
