import { useOperation } from "../../../api";
import { ErrorCallout, Segmented, TextArea } from "../../../components";
import { useText } from "../../../i18n";
import { createWorkspaceStore } from "../../../state";
import { strings } from "./strings";

const TASKS = ["text", "table", "formula"] as const;
type Rewarded = (typeof TASKS)[number];
type Texts = Record<"gt" | "pred", string>;

const useRollouts = createWorkspaceStore<{ task: Rewarded } & Record<Rewarded, Texts>>({
  task: "text",
  text: { gt: "return self.root", pred: "return se1f.root" },
  table: {
    gt: "<table><tr><td>Year</td><td>Sales</td></tr><tr><td>2024</td><td>310</td></tr></table>",
    pred: "<fcel>Year<fcel>Sales<nl><fcel>2024<fcel>370<nl>",
  },
  formula: { gt: "\\frac{a+b}{2}", pred: "\\frac{a-b}{2}" },
});

export function RewardsTool() {
  const text = useText(strings);
  const { task, ...rollouts } = useRollouts();
  const rollout = { task, ...rollouts[task] };
  const { data, error } = useOperation("reward", rollout, { keepPrevious: true });
  return (
    <>
      <p className="tool-intro">{text.intro}</p>
      <div className="row">
        <Segmented
          label={text.task}
          value={task}
          options={TASKS.map((value) => ({ value, label: text.tasks[value] }))}
          onChange={(task) => useRollouts.setState({ task })}
        />
      </div>
      <div className="training-rollout">
        {(["gt", "pred"] as const).map((side) => (
          <TextArea
            key={side}
            data-first={side === "pred" || undefined}
            label={text[side]}
            className="input mono"
            rows={7}
            value={rollout[side]}
            onChange={(typed) =>
              useRollouts.setState({ [task]: { ...rollouts[task], [side]: typed } })
            }
          />
        ))}
      </div>
      <ErrorCallout error={error} />
      <p className="tool-estimate" role="status">
        <span className="muted">{text.reward}</span>
        <strong>{data?.toFixed(4) ?? "–"}</strong>
      </p>
      <p className="muted">{text.command}</p>
      <pre
        className="mono training-command"
        tabIndex={0}
      >{`errata metric reward\n${JSON.stringify(rollout)}`}</pre>
    </>
  );
}
