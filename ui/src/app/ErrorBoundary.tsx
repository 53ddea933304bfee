import { TriangleAlert } from "lucide-react";
import { Component } from "react";
import type { ReactNode } from "react";
import { toCallError } from "../api";
import { Button, Empty } from "../components";
import { common, currentText } from "../i18n";
import { strings } from "./strings";

export class ErrorBoundary extends Component<{ children: ReactNode }, { message: string | null }> {
  state = { message: null };

  static getDerivedStateFromError(error: unknown) {
    return { message: toCallError(error).message };
  }

  render() {
    const { message } = this.state;
    if (message === null) return this.props.children;
    const text = currentText(strings);
    const hint = (
      <>
        {text.crashedHint}
        <br />
        <code>{message}</code>
      </>
    );
    return (
      <Empty icon={TriangleAlert} title={text.crashed} hint={hint}>
        <Button onClick={() => this.setState({ message: null })}>
          {currentText(common).retry}
        </Button>
      </Empty>
    );
  }
}
