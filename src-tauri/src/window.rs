//! The desktop window. Its page can call the operations and load the workspace's images, and nothing else.

use std::error::Error;

use errata_api::{Caller, Session, UserSettings};
use errata_core::{ErrorCode, Job, Localised};
use serde_json::Value;
use serde_json::value::RawValue;
use tauri::async_runtime::{block_on, spawn, spawn_blocking};
use tauri::http::{Response, StatusCode, Uri, header};
use tauri::{AppHandle, Manager, RunEvent, Url, WebviewUrl, WebviewWindowBuilder};

use crate::cli::Start;
use crate::recovery;

/// The label of the one window.
pub const MAIN: &str = "main";

/// The page's one command, which runs an operation. Each call gets its own thread, so that one which computes for a
/// long time does not delay the others.
#[tauri::command]
async fn call(
    app: AppHandle,
    operation: String,
    request: Value,
    ticket: Option<u32>,
) -> errata_core::Result<Box<RawValue>> {
    let response =
        spawn_blocking(move || block_on(app.state::<Caller>().call_with_ticket(&operation, request, ticket)));
    let panicked = |cause: tauri::Error| errata_core::Error {
        code: ErrorCode::Storage,
        message: Localised::same(cause.to_string()),
    };
    response.await.map_err(panicked)?
}

/// Opens the window, and returns when it is closed. The window is its session's only caller.
pub fn run(settings: UserSettings, start: Start) -> Result<(), Box<dyn Error>> {
    let caller = Caller::with_new_session(settings);
    let opened = match &start {
        Start::Screen => Ok(()),
        Start::Workspace { path, .. } => block_on(caller.session.open(path)),
        Start::Demo(demo) => block_on(caller.session.open_demo(*demo, false, &Job::default())),
    };
    if let (Start::Workspace { sample: Some(sample), .. }, Ok(())) = (&start, &opened)
        && let Err(unknown) = block_on(caller.session.start_on(sample))
    {
        block_on(caller.session.close());
        return Err(unknown.into());
    }
    if !has_display() {
        block_on(caller.session.close());
        opened?;
        return Err(
            "there is no display to open the window on. `errata --help` lists the commands that need none.".into()
        );
    }
    if let Err(problem) = opened {
        caller.session.set_launch_problem(problem);
    }

    let builder = tauri::Builder::default();
    #[cfg(target_os = "macos")]
    let builder = builder.on_web_content_process_terminate(|webview| recovery::reload(webview.app_handle()));
    let app = builder
        .plugin(tauri_plugin_dialog::init())
        .manage(caller)
        .invoke_handler(tauri::generate_handler![call])
        .register_asynchronous_uri_scheme_protocol("image", |context, request, responder| {
            let app = context.app_handle().clone();
            spawn(async move { responder.respond(image_response(session(&app), request.uri()).await) });
        })
        .build(tauri::generate_context!())?;
    let window = WebviewWindowBuilder::new(&app, MAIN, WebviewUrl::default())
        .title("Errata")
        .inner_size(1400.0, 900.0)
        .min_inner_size(900.0, 600.0)
        .prevent_overflow()
        .on_navigation(is_our_page)
        .build()?;
    #[cfg(target_os = "linux")]
    recovery::reload_after_crashes(&window)?;
    if cfg!(target_os = "macos") {
        recovery::replace_quit_item(&window)?;
    }
    app.run(|app, event| {
        #[cfg(target_os = "macos")]
        if let RunEvent::Opened { urls } = &event {
            crate::platform::open_from_finder(app, urls);
        }
        if let RunEvent::Exit = event {
            block_on(session(app).close());
        }
    });
    Ok(())
}

/// The session of the app's window.
pub fn session(app: &AppHandle) -> &Session {
    &app.state::<Caller>().inner().session
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(is_set)
}

fn is_our_page(url: &Url) -> bool {
    url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost")
}

/// Answers a request to the `image` protocol. Its address names a sample and never a file, so the page can load
/// nothing but the workspace's images.
async fn image_response(session: &Session, uri: &Uri) -> Response<Vec<u8>> {
    let encoded_id = uri.path().strip_prefix('/').unwrap_or_default();
    let sample = percent_encoding::percent_decode_str(encoded_id).decode_utf8_lossy();
    let response = match session.picture(&sample, uri.query().unwrap_or_default()).await {
        Ok(picture) => Response::builder().header(header::CONTENT_TYPE, picture.media_type).body(picture.bytes),
        Err(_) => Response::builder().status(StatusCode::NOT_FOUND).body(Vec::new()),
    };
    response.expect("the status and the header are valid")
}
