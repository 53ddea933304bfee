import { Copy, Link, UserRoundX } from "lucide-react";
import { useState } from "react";
import { useAsyncAction, useOperation, usePresent, write } from "../../api";
import type { Guest, TeamRole } from "../../api";
import {
  Badge,
  Button,
  Callout,
  ErrorCallout,
  Field,
  Form,
  IconButton,
  Segmented,
  Select,
  TextField,
} from "../../components";
import { common, useText } from "../../i18n";
import { isServed } from "../../platform";
import { openReview, toast, toastError } from "../../state";
import { strings } from "./peopleStrings";

const ROLES = ["reviewer", "curator"] as const;
const OVERLAPS = [0, 0.05, 0.1, 0.25, 0.5, 1];

function InviteForm() {
  const text = useText(strings);
  const words = useText(common);
  const [name, setName] = useState("");
  const [role, setRole] = useState<TeamRole>("reviewer");
  const inviting = useAsyncAction(async () => {
    const { url } = await write("invite", { name, role });
    setName("");
    return { name: name.trim(), url };
  });
  const link = inviting.data;
  const copy = (url: string) =>
    navigator.clipboard.writeText(url).then(() => toast(text.copied), toastError);
  return (
    <>
      <Form className="invite-form" onSubmit={() => name.trim() && inviting.run()}>
        <TextField name="guest" label={words.name} value={name} onChange={setName} />
        <Field label={text.role}>
          <Segmented
            label={text.role}
            value={role}
            options={ROLES.map((value) => ({ value, label: text.roles[value] }))}
            onChange={setRole}
          />
          <Button type="submit" icon={Link} disabled={!name.trim() || inviting.isPending}>
            {text.invite}
          </Button>
          <span className="muted">{role === "curator" ? text.curatorHint : text.reviewerHint}</span>
        </Field>
      </Form>
      <ErrorCallout error={inviting.error} />
      {link && (
        <Callout tone="neutral">
          <p>{text.sendIt(link.name)}</p>
          <div className="row">
            <input
              className="input mono spacer"
              name="link"
              aria-label={text.link}
              readOnly
              value={link.url}
              onFocus={(event) => event.target.select()}
            />
            {isServed && (
              <IconButton icon={Copy} label={text.copy} onClick={() => void copy(link.url)} />
            )}
          </div>
        </Callout>
      )}
    </>
  );
}

/** Where a person is now, if they are reviewing. */
function Now({ name }: { name: string }) {
  const text = useText(strings);
  const tabs = usePresent((state) => state.present).filter((tab) => tab.name === name);
  const sample = tabs.find((tab) => tab.sample !== null)?.sample;
  if (!sample) return tabs.length > 0 && <Badge tone="good">{text.here}</Badge>;
  return (
    <button type="button" className="link" onClick={() => openReview({ queue: "all" }, sample)}>
      {text.on(sample)}
    </button>
  );
}

function PeopleTable({ guests }: { guests: Guest[] }) {
  const text = useText(strings);
  const words = useText(common);
  const present = usePresent((state) => state.present);
  const names = [...new Set([...guests, ...present].map(({ name }) => name))];
  const revoke = (name: string) =>
    write("revoke", name).then(() => toast(text.revoked(name)), toastError);
  if (names.length === 0) return null;
  return (
    <div className="card">
      <table className="table people-table">
        <thead>
          <tr>
            <th>{words.name}</th>
            <th>{text.now}</th>
            <th hidden={guests.length === 0} colSpan={2}>
              {text.role}
            </th>
          </tr>
        </thead>
        <tbody>
          {names.map((name) => {
            const role = guests.find((guest) => guest.name === name)?.role;
            return (
              <tr key={name} data-person={name}>
                <th scope="row">{name}</th>
                <td>
                  <Now name={name} />
                </td>
                <td hidden={guests.length === 0}>{text.roles[role ?? "owner"]}</td>
                <td hidden={guests.length === 0} className="number">
                  {role && (
                    <Button small icon={UserRoundX} onClick={() => void revoke(name)}>
                      {text.revoke}
                    </Button>
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Overlap({ fraction }: { fraction: number }) {
  const text = useText(strings);
  const options = [...new Set([...OVERLAPS, fraction])].sort();
  return (
    <div className="row">
      <span className="muted">{text.overlap}</span>
      <Select
        small
        label={text.overlap}
        value={`${fraction}`}
        options={options.map((it) => ({ value: `${it}`, label: `${Math.round(100 * it)}%` }))}
        onChange={(chosen) => void write("set_overlap", Number(chosen)).catch(toastError)}
      />
    </div>
  );
}

/** Who works in this workspace from a browser. Only the owner sees and changes who may. */
export function People() {
  const text = useText(strings);
  const { data: invitations } = useOperation("invitations", null);
  return (
    <section className="stack" data-part="people">
      <header className="row">
        <h2>{text.title}</h2>
        <p className="muted spacer">{!isServed && text.needsServing}</p>
        {invitations && <Overlap fraction={invitations.overlap} />}
      </header>
      <PeopleTable guests={invitations?.guests ?? []} />
      {invitations && <InviteForm />}
    </section>
  );
}
