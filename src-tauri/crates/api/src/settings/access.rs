//! Who may enter a served workspace. Only the hashes of tokens are stored.
//!
//! They are kept with the owner's settings, and not in the workspace. So no copy of it carries them, a workspace from
//! someone else lets nobody in, and restoring a backup brings back no revoked link.

use errata_core::{Result, Workspace};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::UserSettings;
use super::file::{SettingsFile, list_at, parse_items, parse_value};
use crate::{Identity, Role, errors};

const GUESTS: &str = "guests";
/// The key of the owner's sign-ins, each a pair of a hash and when it was made.
const SIGN_INS: &str = "sign_ins";
const ADDRESS: &str = "address";
const OVERLAP: &str = "overlap";

pub const DEFAULT_PORT: u16 = 8437;
pub const SIGN_IN_LASTS: SignedDuration = SignedDuration::from_hours(30 * 24);
const MOST_SIGN_INS: usize = 20;
const NAME_CHARS: usize = 100;

/// A person who has a link.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Guest {
    pub name: String,
    pub role: Role,
    pub invited: String,
}

#[derive(Serialize, Deserialize)]
struct StoredGuest {
    #[serde(flatten)]
    guest: Guest,
    hash: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Invitations {
    pub guests: Vec<Guest>,
    /// The fraction of the work that is dealt to two people.
    pub overlap: f64,
}

/// A new link. It cannot be shown again.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Invited {
    pub token: String,
    /// At the address that the workspace was last served on.
    pub url: String,
}

/// The access to one workspace. Each call reads the file, so a change that another program made counts at once.
pub struct Access {
    /// Differs between workspaces, and says nothing about them.
    pub id: String,
    file: SettingsFile,
    settings: UserSettings,
}

/// 256 random bits, in hexadecimal.
pub fn new_token() -> String {
    let mut bytes = [0_u8; 32];
    getrandom::fill(&mut bytes).expect("the system gives random numbers");
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Hashes are compared in place of tokens, so the time that a comparison takes tells nothing of a token.
pub fn token_hash(token: &str) -> String {
    format!("{:x}", Sha256::digest(token))
}

/// The token is in the fragment, which a browser sends to no server or proxy.
pub fn sign_in_url(address: &str, token: &str) -> String {
    format!("{address}/#token={token}")
}

fn is_same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

impl Access {
    pub async fn of(settings: &UserSettings, workspace: &Workspace) -> Result<Self> {
        let identity = json!([workspace.path().to_string_lossy(), workspace.first_batch_id().await?]);
        let id = token_hash(&identity.to_string())[..16].to_owned();
        let file = SettingsFile::at(settings.config.join("access").join(format!("{id}.json")));
        Ok(Self { id, file, settings: settings.clone() })
    }

    pub fn identify(&self, token: &str) -> Option<Identity> {
        let hash = token_hash(token);
        let values = self.file.read();
        if let Some(stored) = parse_items::<StoredGuest>(values.get(GUESTS)).into_iter().find(|it| it.hash == hash) {
            let Guest { name, role, .. } = stored.guest;
            // Under the owner's name, a guest could undo the owner's work.
            let is_allowed = role != Role::Owner && !is_same_name(&name, &self.settings.author());
            return is_allowed.then_some(Identity::Guest(name, role));
        }
        let is_valid = |(stored, made): &(String, String)| {
            *stored == hash && made.parse().is_ok_and(|made| Timestamp::now().duration_since(made) < SIGN_IN_LASTS)
        };
        parse_items(values.get(SIGN_INS)).iter().any(is_valid).then_some(Identity::Owner)
    }

    pub fn invitations(&self) -> Invitations {
        let values = self.file.read();
        Invitations {
            guests: parse_items(values.get(GUESTS)),
            overlap: parse_value(values.get(OVERLAP)).unwrap_or_default(),
        }
    }

    /// Letter case and the spaces around a name make no other person.
    pub fn guest_named(&self, name: &str) -> Option<Guest> {
        self.invitations().guests.into_iter().find(|guest| is_same_name(&guest.name, name))
    }

    /// Any earlier link for that name stops working.
    pub fn invite(&self, name: &str, role: Role) -> Result<Invited> {
        let name = self.guest_named(name).map_or(name.trim().to_owned(), |known| known.name);
        if name.is_empty() || name.chars().count() > NAME_CHARS || name.chars().any(char::is_control) {
            return Err(errors::bad_guest_name(NAME_CHARS));
        }
        if role == Role::Owner || is_same_name(&name, &self.settings.author()) {
            return Err(errors::owner_invited());
        }
        let token = new_token();
        let guest = Guest { name: name.clone(), role, invited: format!("{:.0}", Timestamp::now()) };
        self.file.change(|values| {
            let guests = list_at(values, GUESTS);
            guests.retain(|stored| stored["name"] != name);
            guests.push(json!(StoredGuest { guest, hash: token_hash(&token) }));
        })?;
        let address = parse_value(self.file.read().get(ADDRESS)).unwrap_or(format!("http://127.0.0.1:{DEFAULT_PORT}"));
        Ok(Invited { url: sign_in_url(&address, &token), token })
    }

    pub fn revoke(&self, name: &str) -> Result<()> {
        let guests = self.invitations().guests;
        let Some(guest) = guests.iter().find(|guest| is_same_name(&guest.name, name)) else {
            return Err(errors::not_invited(name, &Vec::from_iter(guests.iter().map(|guest| &*guest.name)).join(", ")));
        };
        self.file.change(|values| list_at(values, GUESTS).retain(|stored| stored["name"] != guest.name))
    }

    /// A token for one of the owner's browsers. It outlasts a restart of the server, which the printed address does not.
    pub fn sign_in_owner(&self) -> Result<String> {
        let token = new_token();
        self.file.change(|values| {
            let sign_ins = list_at(values, SIGN_INS);
            sign_ins.insert(0, json!([token_hash(&token), Timestamp::now().to_string()]));
            sign_ins.truncate(MOST_SIGN_INS);
        })?;
        Ok(token)
    }

    /// Ends the sign-in that has this token, if the owner has one.
    pub fn end_sign_in(&self, token: &str) -> Result<()> {
        let hash = token_hash(token);
        self.file.change(|values| list_at(values, SIGN_INS).retain(|stored| stored[0] != hash))
    }

    pub fn sign_out_owner(&self) -> Result<()> {
        self.file.change(|values| list_at(values, SIGN_INS).clear())
    }

    /// Records where the workspace is served, for later links.
    pub fn set_address(&self, address: &str) -> Result<()> {
        self.file.change(|values| _ = values.insert(ADDRESS.into(), address.into()))
    }

    pub fn set_overlap(&self, fraction: f64) -> Result<()> {
        self.file.change(|values| _ = values.insert(OVERLAP.into(), fraction.clamp(0.0, 1.0).into()))
    }
}
