//! The operations for the people of a served workspace: invitations, and who is where.

use crate::Role;
use crate::presence::Whereabouts;
use crate::settings::{Invitations, Invited};

requests! {
    InviteRequest { name: String, role: Role }
}

operations! { caller, job:
    #[kind = Read(Plain), host = [Files]]
    invitations(() => ()) -> Invitations { Ok(caller.session.access().await?.invitations()) }

    /// Gives a person a link. Any link that they had stops working.
    #[kind = Write, host = [Files, Keys]]
    invite(request => InviteRequest) -> Invited { caller.session.access().await?.invite(&request.name, request.role) }

    #[kind = Write, host = [Files, Keys]]
    revoke(name => String) -> () { caller.session.access().await?.revoke(&name) }

    /// Sets the fraction of the work that is dealt to two people.
    #[kind = Write, host = [Files]]
    set_overlap(fraction => f64) -> () { caller.session.access().await?.set_overlap(fraction) }

    /// Tells the others where this caller is.
    #[kind = Write, host = [], role = Reviewer]
    set_whereabouts(whereabouts => Whereabouts) -> () { caller.set_whereabouts(whereabouts) }
}
