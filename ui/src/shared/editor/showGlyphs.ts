import {
  Decoration,
  MatchDecorator,
  ViewPlugin,
  WidgetType,
  type ViewUpdate,
} from "@codemirror/view";
import { glyphOf, glyphPattern, type Glyph } from "./glyphs";

class Substitute extends WidgetType {
  constructor(private readonly glyph: Glyph) {
    super();
  }

  override eq({ glyph }: Substitute) {
    return glyph.title === this.glyph.title && glyph.substitute === this.glyph.substitute;
  }

  override toDOM() {
    const element = document.createElement("span");
    element.className = this.glyph.className;
    element.title = this.glyph.title ?? "";
    element.dataset.glyph = this.glyph.substitute;
    return element;
  }

  override ignoreEvent() {
    return false;
  }
}

const decorator = new MatchDecorator({
  regexp: glyphPattern(),
  decorate(add, from, to, [match], view) {
    const glyph = glyphOf(match, view.state.sliceDoc(to, to + 1) === "\n");
    if (glyph.substitute) {
      add(from, to, Decoration.replace({ widget: new Substitute(glyph) }));
    } else {
      const attributes = glyph.title ? { title: glyph.title } : undefined;
      add(from, to, Decoration.mark({ class: glyph.className, attributes }));
    }
  },
});

export const showGlyphs = ViewPlugin.define(
  (view) => ({
    decorations: decorator.createDeco(view),
    update(update: ViewUpdate) {
      this.decorations = decorator.updateDeco(update, this.decorations);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
