//! The limit on the size of an image that is shown.

use errata_core::images::ImageState;

use crate::support::*;

/// A BMP's header that claims this size, with no pixels behind it.
fn header_of(width: u32, height: u32) -> Vec<u8> {
    let fields = [54, 0, 54, 40, width, height, 1 | 24 << 16, 0, 0, 0, 0, 0, 0];
    b"BM".iter().copied().chain(fields.into_iter().flat_map(u32::to_le_bytes)).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_image_over_the_pixel_limit_is_refused_from_its_header() {
    let folder = Folder::with_set(2);
    folder.write("set/images/s0.png", header_of(20_000, 10_001));
    folder.write("set/images/s1.png", header_of(20_000, 10_000));
    let workspace = folder.open("set").await;
    let image = workspace.sample("s0").await.unwrap().image;
    assert_eq!(image.state, ImageState::TooLarge);
    let refusal = image.refusal.unwrap().en;
    assert!(refusal.contains("20000 × 10001"), "{refusal}");
    assert!(refusal.contains("200 megapixels"), "{refusal}");
    for thumbnail in [false, true] {
        assert_eq!(workspace.picture("s0", thumbnail).await.err().unwrap().to_string(), format!("s0: {refusal}"));
    }
    let part = serde_json::from_value(serde_json::json!({"sample": "s0"})).unwrap();
    assert!(workspace.rendering(&part).await.err().unwrap().to_string().contains(&refusal));
    assert_eq!(workspace.sample("s1").await.unwrap().image.state, ImageState::Ok);
}
