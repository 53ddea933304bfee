import { render } from "@testing-library/react";
import { expect, test } from "vitest";
import Markdown from "./Markdown";

test("a guide's links, images and markup stay text", () => {
  const source = "[the rules](rules.md) ![a figure](figure.png) <b>bold</b> **strong**";
  const { container } = render(<Markdown source={source} />);
  expect(container.textContent).toBe("the rules a figure <b>bold</b> strong");
  expect(container.querySelector("a, img, b")).toBeNull();
  expect(container.querySelector("strong")?.textContent).toBe("strong");
});
