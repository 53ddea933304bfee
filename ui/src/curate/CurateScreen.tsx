export function CurateScreen() {
  return <div className="curate" />;
}
