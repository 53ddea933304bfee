//! Who a request is from. A script sends its token as a header, and a browser trades the one in its link for a cookie.

use std::sync::Arc;

use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use cookie::{Cookie, SameSite};
use errata_api::{Identity, SIGN_IN_LASTS, token_hash};

use crate::people::Person;
use crate::refusal::Refusal;
use crate::site::text_of;
use crate::{Served, Shared};

/// A request with a valid token. A handler that takes this is closed to any other.
pub(crate) struct SignedIn {
    pub token: String,
    pub person: Arc<Person>,
}

impl Served {
    /// Whose token this is now. None once it has been revoked.
    pub(crate) fn identify(&self, token: &str) -> Option<Identity> {
        if token_hash(token) == self.owners_hash { Some(Identity::Owner) } else { self.access.identify(token) }
    }

    /// Browsers share cookies between the ports of one host, so each workspace's has a name of its own.
    fn cookie_name(&self) -> String {
        format!("errata_{}", self.access.id)
    }

    fn token_in(&self, headers: &HeaderMap) -> Option<String> {
        let authorization = text_of(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        if let Some((_, token)) = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
            return Some(token.trim().to_owned());
        }
        let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
        let own = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == self.cookie_name());
        own.map(|cookie| cookie.value().to_owned())
    }
}

impl FromRequestParts<Arc<Served>> for SignedIn {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, served: &Arc<Served>) -> Result<Self, Refusal> {
        let token = served.token_in(&request.headers);
        let Some((identity, token)) = token.as_deref().and_then(|token| served.identify(token)).zip(token) else {
            served.strangers.take()?;
            return Err(Refusal::not_signed_in());
        };
        Ok(Self { token, person: served.people.get(&served.session, identity) })
    }
}

pub(crate) async fn set_cookie(State(served): Shared, signed_in: SignedIn) -> Result<impl IntoResponse, Refusal> {
    let SignedIn { token, person } = signed_in;
    person.operations.take()?;
    let token = if person.identity == Identity::Owner { served.access.sign_in_owner()? } else { token };
    let cookie = Cookie::build((served.cookie_name(), token))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(served.site.is_https())
        .max_age(cookie::time::Duration::seconds(SIGN_IN_LASTS.as_secs()));
    Ok((StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie.to_string())]))
}

/// Signs one browser out. A guest's link goes on working.
pub(crate) async fn remove_cookie(State(served): Shared, signed_in: SignedIn) -> Result<impl IntoResponse, Refusal> {
    signed_in.person.operations.take()?;
    served.access.end_sign_in(&signed_in.token)?;
    let cookie = Cookie::build(served.cookie_name()).path("/").removal();
    Ok((StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie.to_string())]))
}
