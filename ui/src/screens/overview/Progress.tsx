import { call, useOperation, type DayOfWork } from "../../api";
import { StatusMark } from "../../components";
import { formatCount, STATUSES, useText } from "../../i18n";
import { LANGUAGE_TAGS } from "../../i18n/format";
import { openSamples, toastError, useLocale, useOverview } from "../../state";
import { strings } from "./strings";

const SHOWN_DAYS = 14;
const DAY_MS = 86_400_000;
const KINDS = ["reviewed", "changed"] as const;
type Kind = (typeof KINDS)[number];

const minutesAheadOfUtc = () => -new Date().getTimezoneOffset();

function openWork(kind: Kind, day: string | null): void {
  const request = {
    minutes_ahead_of_utc: minutesAheadOfUtc(),
    is_review: kind === "reviewed",
    day,
  };
  call("samples_worked_on", request).then((ids) => openSamples({ ids }), toastError);
}

/** The days up to the last on which anyone worked, with those between on which nobody did. */
function lastDays(worked: DayOfWork[]): DayOfWork[] {
  const last = Date.parse(worked.at(-1)?.day ?? "");
  return Array.from({ length: SHOWN_DAYS }, (_, index) => {
    const day = new Date(last - (SHOWN_DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return worked.find((it) => it.day === day) ?? { day, reviewed: 0, changed: 0 };
  });
}

function Days({ worked }: { worked: DayOfWork[] }) {
  const text = useText(strings);
  const language = LANGUAGE_TAGS[useLocale()];
  const days = lastDays(worked);
  const most = Math.max(...days.flatMap((day) => KINDS.map((kind) => day[kind])));
  const dateOf = (day = "") =>
    new Date(day).toLocaleDateString(language, { month: "short", day: "numeric", timeZone: "UTC" });
  return (
    <>
      <div className="overview-days">
        {days.map((day) => (
          <div key={day.day}>
            {KINDS.filter((kind) => day[kind] > 0).map((kind) => {
              const name = `${dateOf(day.day)}: ${text.work[kind](day[kind])}`;
              return (
                <button
                  key={kind}
                  type="button"
                  data-work={kind}
                  title={name}
                  aria-label={name}
                  style={{ height: `${(100 * day[kind]) / most}%` }}
                  onClick={() => openWork(kind, day.day)}
                />
              );
            })}
          </div>
        ))}
      </div>
      <div className="row overview-legend">
        <span className="muted spacer">{`${dateOf(days[0]?.day)} – ${dateOf(days.at(-1)?.day)}`}</span>
        {KINDS.map((kind) => {
          const total = worked.reduce((sum, day) => sum + day[kind], 0);
          return (
            total > 0 && (
              <button key={kind} type="button" className="row" onClick={() => openWork(kind, null)}>
                <i data-work={kind} />
                {text.work[kind](total)}
              </button>
            )
          );
        })}
      </div>
    </>
  );
}

/** How many samples have each status, and what was done on each of the last days. */
export function Progress() {
  const text = useText(strings);
  const { counts } = useOverview();
  const worked = useOperation("days_of_work", minutesAheadOfUtc()).data;
  const present = [...STATUSES.slice(1), "unreviewed" as const].filter(
    (status) => counts[status] > 0,
  );
  return (
    <section className="overview-part" aria-label={text.progress}>
      <h2>{text.progress}</h2>
      <div className="overview-statuses" aria-hidden>
        {present.map((status) => (
          <span key={status} data-status={status} style={{ flexGrow: counts[status] }} />
        ))}
      </div>
      <div className="row overview-legend">
        {present.map((status) => (
          <button
            key={status}
            type="button"
            className="row"
            data-status={status}
            onClick={() => openSamples({ statuses: [status] })}
          >
            <StatusMark status={status} />
            <b>{formatCount(counts[status])}</b>
          </button>
        ))}
      </div>
      {worked && worked.length > 0 && <Days worked={worked} />}
    </section>
  );
}
