//! What Windows and macOS need beyond Tauri.

/// A windowed program starts with no console. Run from a terminal, it prints to that one; pipes stay as they are.
#[cfg(windows)]
pub fn attach_to_callers_console() {
    const PARENT_PROCESS: u32 = u32::MAX;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn AttachConsole(process: u32) -> i32;
    }
    // It fails when there is no terminal, and then there is nobody to print to.
    AttachConsole(PARENT_PROCESS);
}

/// Finder sends a file to the running app, where other systems start one with it. An open workspace keeps its window.
#[cfg(target_os = "macos")]
pub fn open_from_finder(app: &tauri::AppHandle, urls: &[tauri::Url]) {
    use tauri::Manager;

    let session = app.state::<errata_api::Session>();
    for path in urls.iter().filter_map(|url| url.to_file_path().ok()) {
        if session.workspace().is_ok() {
            let _ = std::env::current_exe().and_then(|errata| std::process::Command::new(errata).arg(path).spawn());
            continue;
        }
        if let Err(problem) = tauri::async_runtime::block_on(session.open(&path)) {
            session.failed_to_launch(problem);
        }
        // The page reads the session as it loads, and the start screen has nothing to lose.
        if let Some(window) = app.get_webview_window(crate::window::MAIN) {
            let _ = window.eval("location.reload()");
        }
    }
}
