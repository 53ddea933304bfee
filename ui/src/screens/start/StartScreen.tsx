import {
  FileText,
  FolderInput,
  FolderOpen,
  History,
  Play,
  RotateCcw,
  Settings,
} from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { useState } from "react";
import type { ComponentProps } from "react";
import { useAsyncAction } from "../../api";
import { useCommands } from "../../commands";
import {
  Button,
  ErrorCallout,
  FormDialog,
  IconButton,
  JobProgress,
  Segmented,
} from "../../components";
import { common, useText } from "../../i18n";
import { appIcon } from "../../platform";
import { openDemo, openWorkspace, showDialog, useSession } from "../../state";
import { RecentList } from "./RecentList";
import { strings } from "./strings";

const DEMOS = ["screenshots", "pages"] as const;
type Demo = (typeof DEMOS)[number];

interface ChoiceProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  title: string;
  hint: string;
}

function Choice({ icon: Icon, title, hint, ...rest }: ChoiceProps) {
  return (
    <button type="button" className="start-choice" {...rest}>
      <Icon size={20} strokeWidth={1.75} aria-hidden />
      <strong>{title}</strong>
      <span className="muted">{hint}</span>
    </button>
  );
}

export function StartScreen() {
  const text = useText(strings);
  const words = useText(common);
  const problem = useSession((session) => session.problem);
  const [confirmingFresh, setConfirmingFresh] = useState(false);
  const [freshOne, setFreshOne] = useState<Demo>("screenshots");
  const opening = useAsyncAction((open: () => Promise<void>) => open());
  const busy = opening.isPending;
  const startImport = () => showDialog({ kind: "import" });
  const startDemo = (demo: Demo, fresh = false) =>
    opening.run(() => openDemo(fresh, demo === "pages"));
  const { group } = text;
  useCommands([
    { id: "import", group, title: text.import, keys: ["Mod+i"], enabled: !busy, run: startImport },
    { id: "demo", group, title: text.demo, enabled: !busy, run: () => startDemo("screenshots") },
    {
      id: "demo.pages",
      group,
      title: text.pagesDemo,
      enabled: !busy,
      run: () => startDemo("pages"),
    },
  ]);
  return (
    <main className="page start" data-screen="start">
      <div className="stack">
        <header className="row">
          <img src={appIcon} alt="" width={64} height={64} />
          <div className="spacer">
            <h1>Errata</h1>
            <p className="muted">{text.tagline}</p>
          </div>
          <IconButton
            icon={Settings}
            label={text.settings}
            keys="Mod+,"
            onClick={() => showDialog({ kind: "settings" })}
          />
        </header>
        <ErrorCallout error={opening.isIdle ? problem : opening.error} />
        <div className="start-choices">
          <Choice
            icon={FolderInput}
            title={text.import}
            hint={text.importHint}
            disabled={busy}
            onClick={startImport}
          />
          <Choice
            icon={FolderOpen}
            title={text.open}
            hint={text.openHint}
            disabled={busy}
            onClick={() => showDialog({ kind: "open" })}
          />
          <Choice
            icon={Play}
            title={text.demo}
            hint={text.demoHint}
            disabled={busy}
            onClick={() => startDemo("screenshots")}
          />
          <Choice
            icon={FileText}
            title={text.pagesDemo}
            hint={text.pagesDemoHint}
            disabled={busy}
            onClick={() => startDemo("pages")}
          />
        </div>
        <div className="row start-aside">
          {busy && <JobProgress />}
          <span className="spacer" />
          <Button
            small
            variant="ghost"
            className="muted"
            icon={History}
            disabled={busy}
            onClick={() => showDialog({ kind: "restore", workspace: "" })}
          >
            {words.restoreBackup}
          </Button>
          <Button
            small
            variant="ghost"
            className="muted"
            icon={RotateCcw}
            disabled={busy}
            onClick={() => setConfirmingFresh(true)}
          >
            {text.freshDemo}
          </Button>
        </div>
        <h2>{text.recent}</h2>
        <RecentList disabled={busy} onOpen={(path) => opening.run(() => openWorkspace(path))} />
      </div>
      {confirmingFresh && (
        <FormDialog
          title={text.freshDemo}
          action={text.freshDemo}
          onClose={() => setConfirmingFresh(false)}
          onSubmit={() => {
            setConfirmingFresh(false);
            startDemo(freshOne, true);
          }}
        >
          <Segmented
            label={text.whichDemo}
            value={freshOne}
            options={DEMOS.map((value) => ({ value, label: text.demos[value] }))}
            onChange={setFreshOne}
          />
          <p>{text.freshDemoWarning}</p>
        </FormDialog>
      )}
    </main>
  );
}
