import { TriangleAlert } from "lucide-react";
import { Component } from "react";
import type { ReactNode } from "react";
import { toCallError } from "../api";
import { Button, Empty } from "../components";
import { common, currentText } from "../i18n";
import { strings } from "./strings";

export class ErrorBoundary extends Component<{ children: ReactNode }, { fault: string | null }> {
  state = { fault: null };

  static getDerivedStateFromError(error: unknown) {
    return { fault: toCallError(error).message };
  }

  render() {
    const { fault } = this.state;
    if (fault === null) return this.props.children;
    const text = currentText(strings);
    const hint = (
      <>
        {text.crashedHint}
        <br />
        <code>{fault}</code>
      </>
    );
    return (
      <Empty icon={TriangleAlert} title={text.crashed} hint={hint}>
        <Button onClick={() => this.setState({ fault: null })}>{currentText(common).retry}</Button>
      </Empty>
    );
  }
}
