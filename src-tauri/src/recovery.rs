//! Crash recovery and safe quitting: the page is reloaded when its web process ends, and saves before the app quits.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use errata_core::{Error, ErrorCode, Localised};
use tauri::async_runtime::{block_on, spawn_blocking};
use tauri::menu::{Menu, MenuItem};
use tauri::{AppHandle, Manager, WebviewWindow};

use crate::cli::warn;
use crate::window::{self, MAIN};

/// If the page crashes twice within this time, the cause is taken to be what it shows.
const CRASH_LOOP: Duration = Duration::from_secs(10);
const QUIT: &str = "quit";

/// Loads the page again, which returns to the sample that was open. After a second crash it returns to the start screen.
#[cfg_attr(windows, expect(dead_code, reason = "WebView2 shows a page of its own, with a button to reload"))]
pub fn reload(app: &AppHandle) {
    static LAST_CRASH: Mutex<Option<Instant>> = Mutex::new(None);
    let last_crash = LAST_CRASH.lock().expect("nothing panics under this lock").replace(Instant::now());
    let app = app.clone();
    spawn_blocking(move || {
        let session = window::session(&app);
        if last_crash.is_some_and(|time| time.elapsed() < CRASH_LOOP) {
            // With no workspace to close, the next reload would crash too, and so on without end.
            if session.workspace().is_err() {
                warn("error: the window's web process keeps crashing.");
                return app.exit(1);
            }
            block_on(session.close());
            let message = Localised {
                en: "The window crashed twice, so the workspace was closed. Everything shown as saved is in it.".into(),
                zh: "窗口连续崩溃两次，工作区已关闭。显示为已保存的内容都在其中。".into(),
            };
            session.set_launch_problem(Error { code: ErrorCode::Storage, message });
        }
        if let Some(Err(error)) = app.get_webview_window(MAIN).map(|window| window.reload()) {
            warn(&format!("error: the window could not be reloaded: {error}"));
        }
    });
}

/// Reloads the page whenever its web process crashes. Tauri reports that only on macOS, so this asks WebKitGTK.
#[cfg(target_os = "linux")]
pub fn reload_after_crashes(window: &WebviewWindow) -> tauri::Result<()> {
    use webkit2gtk::WebViewExt;

    let app = window.app_handle().clone();
    window.with_webview(move |webview| {
        webview.inner().connect_web_process_terminated(move |_, _| reload(&app));
    })
}

/// Replaces the Quit item of the macOS menu, which ends the program without telling the page. The new item closes
/// the window, so the page saves first.
pub fn replace_quit_item(window: &WebviewWindow) -> tauri::Result<()> {
    let app = window.app_handle();
    let menu = Menu::default(app)?;
    // Tauri's default menu begins with the application menu, which ends with Quit.
    if let Some(app_menu) = menu.items()?.first().and_then(|item| item.as_submenu()) {
        app_menu.remove_at(app_menu.items()?.len().saturating_sub(1))?;
        app_menu.append(&MenuItem::with_id(app, QUIT, "Quit Errata", true, Some("CmdOrCtrl+Q"))?)?;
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
