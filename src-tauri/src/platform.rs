//! What Windows and macOS need beyond Tauri.

/// Sends output to the terminal that started the program, since a windowed program has no console of its own.
/// Output that is redirected to a pipe or a file stays redirected.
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

/// Opens the files that Finder sends to the running app; other systems start a new process for each. If a workspace
/// is open already, it keeps this window, and the file gets a new process.
#[cfg(target_os = "macos")]
pub fn open_from_finder(app: &tauri::AppHandle, urls: &[tauri::Url]) {
    use tauri::Manager;

    let session = crate::window::session(app);
    for path in urls.iter().filter_map(|url| url.to_file_path().ok()) {
        if session.workspace().is_ok() {
            let _ = std::env::current_exe().and_then(|errata| std::process::Command::new(errata).arg(path).spawn());
            continue;
        }
        if let Err(problem) = tauri::async_runtime::block_on(session.open(&path)) {
            session.set_launch_problem(problem);
        }
        // The page reads the session only as it loads. It is on the start screen, so reloading loses no work.
        if let Some(window) = app.get_webview_window(crate::window::MAIN) {
            let _ = window.eval("location.reload()");
        }
    }
}
