//! `GET /image/SAMPLE`: a sample's image, made lighter unless the `original` is asked for.

use axum::body::Bytes;
use axum::extract::{Path, RawQuery, State};
use axum::http::header;
use axum::response::IntoResponse;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use tokio::sync::Semaphore;

use crate::Shared;
use crate::refusal::Refusal;
use crate::sign_in::SignedIn;

const CACHED_BYTES: u64 = 256 << 20;
/// How many pictures are made lighter at once. Each is decoded whole.
const AT_ONCE: usize = 2;

/// A sample, and the query of its address. That has the hash of its image.
type Address = (String, String);
/// A media type, and a picture of that type.
type Encoded = (&'static str, Bytes);

#[derive(Clone)]
struct InBytes;

impl Weighter<Address, Encoded> for InBytes {
    fn weight(&self, (sample, query): &Address, (_, bytes): &Encoded) -> u64 {
        (sample.len() + query.len() + bytes.len()) as u64
    }
}

pub(crate) struct Pictures {
    cache: Cache<Address, Encoded, InBytes>,
    encoding: Semaphore,
}

impl Default for Pictures {
    fn default() -> Self {
        Self { cache: Cache::with_weighter(2000, CACHED_BYTES, InBytes), encoding: Semaphore::new(AT_ONCE) }
    }
}

pub(crate) async fn picture(
    State(served): Shared,
    SignedIn { person, .. }: SignedIn,
    Path(sample): Path<String>,
    RawQuery(query): RawQuery,
) -> Result<impl IntoResponse, Refusal> {
    person.images.take()?;
    let address = (sample, query.unwrap_or_default());
    let (sample, query) = &address;
    let options = || query.split('&');
    let make = async {
        let mut picture = served.session.picture(sample, query).await?;
        if !picture.is_light() && options().all(|option| option != "original") {
            let _permit = served.pictures.encoding.acquire().await;
            picture = tokio::task::spawn_blocking(|| picture.lighter()).await?;
        }
        Ok::<_, Refusal>((picture.media_type, Bytes::from(picture.bytes)))
    };
    // Without a hash in it, an address may come to mean another image.
    let ((media_type, bytes), caching) = match options().any(|option| option.len() > 2 && option.starts_with("v=")) {
        true => (served.pictures.cache.get_or_insert_async(&address, make).await?, "private, max-age=86400, immutable"),
        false => (make.await?, "no-store"),
    };
    Ok(([(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, caching)], bytes))
}
