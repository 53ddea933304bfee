//! Keeping typing safe when the window is quit, and bringing the page back when its web process ends.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use errata_api::Session;
use errata_core::{Error, ErrorCode, Localised};
use tauri::async_runtime::{block_on, spawn_blocking};
use tauri::menu::{Menu, MenuItem};
use tauri::{AppHandle, Manager, WebviewWindow};

use crate::cli::warn;
use crate::window::MAIN;

/// A page that crashes again this soon is taken to crash on what it shows.
const CRASH_LOOP: Duration = Duration::from_secs(10);
const QUIT: &str = "quit";

/// Loads the page again, which returns to the sample that was open. After a second crash it returns to the start screen.
#[cfg_attr(windows, expect(dead_code, reason = "WebView2 shows a page of its own, with a button to reload"))]
pub fn reload(app: &AppHandle) {
    static LAST_CRASH: Mutex<Option<Instant>> = Mutex::new(None);
    let last = LAST_CRASH.lock().expect("nothing panics under this lock").replace(Instant::now());
    let app = app.clone();
    spawn_blocking(move || {
        let session = app.state::<Session>();
        if last.is_some_and(|last| last.elapsed() < CRASH_LOOP) {
            // Without a workspace there is nothing left to take away, and reloading would go on for ever.
            if session.workspace().is_err() {
                warn("error: the window's web process keeps crashing.");
                return app.exit(1);
            }
            block_on(session.close());
            let message = Localised {
                en: "The window crashed twice, so the workspace was closed. Everything shown as saved is in it.".into(),
                zh: "窗口连续崩溃两次，工作区已关闭。显示为已保存的内容都在其中。".into(),
            };
            session.failed_to_launch(Error { code: ErrorCode::Storage, message });
        }
        if let Some(Err(error)) = app.get_webview_window(MAIN).map(|window| window.reload()) {
            warn(&format!("error: the window could not be reloaded: {error}"));
        }
    });
}

/// Tauri reports a crashed web process only on macOS, so WebKitGTK is asked directly.
#[cfg(target_os = "linux")]
pub fn reload_after_crashes(window: &WebviewWindow) -> tauri::Result<()> {
    use webkit2gtk::WebViewExt;

    let app = window.app_handle().clone();
    window.with_webview(move |webview| {
        webview.inner().connect_web_process_terminated(move |_, _| reload(&app));
    })
}

/// The Quit of macOS ends the program without asking the page. This one closes the window, which saves first.
pub fn replace_quit_item(window: &WebviewWindow) -> tauri::Result<()> {
    let app = window.app_handle();
    let menu = Menu::default(app)?;
    // Tauri's default menu begins with the application's, which ends with Quit.
    if let Some(own) = menu.items()?.first().and_then(|item| item.as_submenu()) {
        own.remove_at(own.items()?.len().saturating_sub(1))?;
        own.append(&MenuItem::with_id(app, QUIT, "Quit Errata", true, Some("CmdOrCtrl+Q"))?)?;
    }
    app.set_menu(menu)?;
    let window = window.clone();
    app.on_menu_event(move |_, event| {
        if event.id() == QUIT {
            // It fails only when the window has gone already.
            let _ = window.close();
        }
    });
    Ok(())
}
