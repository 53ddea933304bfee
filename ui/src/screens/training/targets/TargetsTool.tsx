import { Download, Target } from "lucide-react";
import { useOperation } from "../../../api";
import type { TrainingTask } from "../../../api";
import { Button, Empty, ErrorCallout, Loading, Select } from "../../../components";
import { useText } from "../../../i18n";
import { presetExport } from "../../../shared/export/options";
import { TASKS, taskStrings } from "../../../shared/export/trainingTasks";
import { useFormat } from "../../../shared/export/useFormat";
import { createWorkspaceStore, showScreen, useOverview } from "../../../state";
import { Picture } from "../Picture";
import { strings } from "./strings";

const useChosenTask = createWorkspaceStore<{ task: TrainingTask }>({ task: "text" });

export function TargetsTool() {
  const text = useText(strings);
  const words = useText(taskStrings);
  const { path } = useOverview();
  const { task } = useChosenTask();
  const { format, choices, choose } = useFormat();
  const { data, error } = useOperation("task_examples", task);
  const exportThem = () => {
    if (!choices.some((it) => it.format === format && it.takes_prompt)) choose("messages");
    presetExport(path, { task });
    showScreen("export");
  };
  return (
    <>
      <p className="tool-intro">{text.intro}</p>
      <div className="row">
        <Select
          label={words.task}
          value={task}
          options={TASKS.map((value) => ({ value, label: words.tasks[value] }))}
          onChange={(task) => useChosenTask.setState({ task })}
        />
        <Button
          variant="primary"
          icon={Download}
          disabled={!data?.examples.length}
          onClick={exportThem}
        >
          {text.export}
        </Button>
      </div>
      <ErrorCallout error={error} />
      {!data && !error && <Loading />}
      {data && (
        <p>
          <span className="muted">{text.prompt}</span> <span className="mono">{data.prompt}</span>
        </p>
      )}
      {data?.examples.length === 0 && (
        <Empty icon={Target} title={text.none} hint={text.noneHint} />
      )}
      {data?.examples.map(({ sample, picture, target }, index) => (
        <div key={index} className="training-example">
          <Picture preview={picture} caption={sample} />
          <pre className="mono" tabIndex={0}>
            {target}
          </pre>
        </div>
      ))}
    </>
  );
}
