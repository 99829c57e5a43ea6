//! The shell lines that hosts and git are told to run.

use std::path::{Path, PathBuf};

use abide_schema::Environment;
use anyhow::{Context, Result, anyhow, bail};

use super::portable;

/// PowerShell would turn every failure into 1.
const KEEP_STATUS: &str = "; exit $LASTEXITCODE";

/// The running binary, by the name that outlasts an upgrade: a package manager's link, not its versioned target.
pub fn program(environment: Environment) -> Result<String> {
    let running = std::env::current_exe().context("the path of this program is not known")?;
    let invoked = std::env::args_os()
        .next()
        .and_then(|name| std::path::absolute(name).ok());
    let same = |path: &PathBuf| path.canonicalize().ok() == running.canonicalize().ok();
    let path = on_path("abide", environment)
        .chain(invoked)
        .find(same)
        .unwrap_or(running);
    if !is_abide(&path) {
        bail!(
            "{}: hooks are told from others by `abide` in the program's name; rename it",
            path.display()
        );
    }
    path.into_os_string()
        .into_string()
        .map_err(|path| anyhow!("{}: this path is not UTF-8", path.display()))
}

/// Whether a line that holds no path finds the binary.
pub(crate) fn is_found(home: &Path, environment: Environment) -> bool {
    let name = format!("abide{}", std::env::consts::EXE_SUFFIX);
    let mut usual = portable::USUAL_FOLDERS.split(":~/").skip(1);
    on_path("abide", environment).next().is_some()
        || usual.any(|folder| is_executable(&home.join(folder).join(&name)))
}

pub(super) fn on_path(
    program: &str,
    environment: Environment,
) -> impl Iterator<Item = PathBuf> + use<> {
    let folders: Vec<PathBuf> =
        std::env::split_paths(&environment("PATH").unwrap_or_default()).collect();
    // What npm installs on Windows is a batch file.
    let endings = [std::env::consts::EXE_SUFFIX]
        .into_iter()
        .chain(cfg!(windows).then_some(".cmd"));
    let names: Vec<String> = endings.map(|ending| format!("{program}{ending}")).collect();
    folders
        .into_iter()
        .filter(|it| it.is_absolute())
        .flat_map(move |it| Vec::from_iter(names.iter().map(|name| it.join(name))))
        .filter(|it| is_executable(it))
}

pub(crate) fn is_executable(file: &Path) -> bool {
    #[cfg(unix)]
    let permitted = |it: &std::fs::Metadata| {
        std::os::unix::fs::PermissionsExt::mode(&it.permissions()) & 0o111 != 0
    };
    #[cfg(not(unix))]
    let permitted = |_: &std::fs::Metadata| true;
    file.metadata()
        .is_ok_and(|metadata| metadata.is_file() && permitted(&metadata))
}

/// `word` as one word of a shell line. The quotes break after a `$`, since hosts expand variables in their settings.
pub(crate) fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''").replace('$', "$''"))
}

/// The line of one hook. With no `program` it holds no path, and does no harm where Abide is not installed.
pub(super) fn hook(host: &str, program: Option<&str>, starts_session: bool) -> String {
    if let Some(program) = program {
        return format!("{} hook {host}", quoted(program));
    }
    portable::posix(host, starts_session)
}

/// The same for PowerShell, in which a quoted path is only text unless `&` comes before it.
pub(super) fn powershell_hook(host: &str, program: Option<&str>, starts_session: bool) -> String {
    if let Some(program) = program {
        // PowerShell takes typographic quotes for plain ones.
        let doubled = |text: String, quote: char| text.replace(quote, &format!("{quote}{quote}"));
        let path = "'‘’‚‛".chars().fold(program.to_owned(), doubled);
        return if path.contains('$') {
            format!("& ('{}') hook {host}", path.replace('$', "$' + '"))
        } else {
            format!("& '{path}' hook {host}")
        };
    }
    portable::powershell(host, starts_session)
}

/// The line for a host that on Windows takes Git's Bash, but PowerShell where that is missing.
pub(super) fn windows_hook(host: &str, program: &str) -> String {
    let posix = hook(host, Some(program), false);
    let powershell = powershell_hook(host, Some(program), false);
    portable::for_both(
        &format!("exec {posix}"),
        &format!("{powershell}{KEEP_STATUS}"),
    )
}

/// Whether `command` is a hook line of any version of Abide. One that the user built around it is theirs.
pub(super) fn is_hook(command: &str, host: &str) -> bool {
    let half = portable::powershell_half(command).and_then(|it| it.strip_suffix(KEEP_STATUS));
    let called = half
        .unwrap_or(command)
        .strip_prefix("& ")
        .and_then(|rest| rest.strip_suffix(&format!(" hook {host}")));
    if let Some(path) = called {
        let name = path.rsplit(['\\', '/']).next().unwrap_or(path);
        return is_abide(Path::new(name)) && name.trim_end_matches(')').ends_with('\'');
    }
    match &shlex::split(command).unwrap_or_default()[..] {
        [program, hook, name] => is_abide(Path::new(program)) && hook == "hook" && name == host,
        _ => portable::is_hook(command, host),
    }
}

fn is_abide(program: &Path) -> bool {
    program
        .file_name()
        .is_some_and(|name| name.to_string_lossy().to_lowercase().contains("abide"))
}
