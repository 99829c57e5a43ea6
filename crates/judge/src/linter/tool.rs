//! How each linter is found and started.

use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use abide_core::check::{LintCheck, Linter};
use abide_core::{Rule, TestCode};

use super::output::{self, Finding};
use crate::process::{self, command_for};

/// The word of a command that stands for the changed files.
const FILES: &str = "{files}";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tool<'a> {
    Ruff,
    Eslint,
    Clippy { tests: bool },
    Command(&'a [String]),
}

/// What a linter is to read. Paths are relative to the repository.
#[derive(Clone, Copy)]
pub(super) enum Input<'a> {
    Files(&'a [&'a str]),
    Text { path: &'a str, text: &'a str },
}

/// A linter in one folder, with the codes that rules name.
pub(super) struct Run<'a> {
    pub tool: Tool<'a>,
    pub root: &'a Path,
    pub folder: &'a Path,
    pub codes: Vec<&'a str>,
}

impl<'a> Tool<'a> {
    pub fn of(rule: &Rule, check: &'a LintCheck) -> Option<Self> {
        match check.linter {
            _ if !check.command.is_empty() => Some(Self::Command(&check.command)),
            Some(Linter::Ruff) => Some(Self::Ruff),
            Some(Linter::Eslint) => Some(Self::Eslint),
            Some(Linter::Clippy) => Some(Self::Clippy {
                tests: rule.tests != Some(TestCode::Skip),
            }),
            _ => None,
        }
    }

    pub fn is_slow(self) -> bool {
        matches!(self, Self::Clippy { .. })
    }

    pub fn takes_text(self) -> bool {
        matches!(self, Self::Ruff | Self::Eslint)
    }

    pub fn takes_files(self) -> bool {
        self.takes_text()
            || matches!(self, Self::Command(words) if words.iter().any(|word| word == FILES))
    }

    fn linter(self) -> Option<Linter> {
        match self {
            Self::Ruff => Some(Linter::Ruff),
            Self::Eslint => Some(Linter::Eslint),
            Self::Clippy { .. } => Some(Linter::Clippy),
            Self::Command(_) => None,
        }
    }

    pub fn reads(self, path: &str) -> bool {
        self.linter().is_none_or(|linter| linter.reads(path))
    }

    /// Where the linter runs for the file at `path`: in the package that holds it.
    pub fn folder(self, root: &Path, path: &str) -> PathBuf {
        let marks = self.linter().map_or(&[][..], Linter::settings_files);
        let file = root.join(path);
        let mut folders = file
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(root));
        folders
            .find(|folder| marks.iter().any(|mark| folder.join(mark).is_file()))
            .unwrap_or(root)
            .to_owned()
    }

    /// Whether a rule that names `code` takes the finding.
    pub fn selects(self, code: &str, finding: &Finding) -> bool {
        match self {
            // `T20` takes T201, and `D` takes D100 but not DTZ001.
            Self::Ruff => finding
                .code
                .strip_prefix(code)
                .is_some_and(|rest| code == "PL" || rest.chars().all(|c| c.is_ascii_digit())),
            Self::Command(_) if finding.code.is_empty() => finding
                .message
                .split(|c: char| c.is_whitespace() || "[](),:".contains(c))
                .any(|word| word == code),
            Self::Clippy { .. } => {
                finding.code == code || finding.code.strip_prefix("clippy::") == Some(code)
            }
            _ => finding.code == code,
        }
    }
}

impl std::fmt::Display for Tool<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Command(words) => write!(out, "`{}`", words[0]),
            known => out.write_str(known.linter().map_or("", Linter::name)),
        }
    }
}

impl Run<'_> {
    /// All that the linter finds, or why it did not run.
    pub async fn findings(
        &self,
        input: Input<'_>,
        deadline: Instant,
    ) -> Result<Vec<Finding>, String> {
        let mut command = self.command(input);
        command.current_dir(self.folder).env("NO_COLOR", "1");
        let text = if let Input::Text { text, .. } = input {
            text
        } else {
            ""
        };
        let tool = self.tool;
        let output = process::run(command, text.to_owned(), deadline)
            .await
            .map_err(|it| format!("{tool} {it}"))?;
        let findings = match tool {
            Tool::Ruff => output::ruff(&output.stdout),
            Tool::Eslint => output::eslint(&output.stdout),
            Tool::Clippy { .. } => output::clippy(&output.stdout),
            Tool::Command(_) => output::any(&output.stdout, &output.stderr),
        };
        // A linter that fails and names no place has not checked anything.
        let complete = |findings: &Vec<Finding>| {
            output
                .status
                .is_some_and(|it| it == 0 || !findings.is_empty())
        };
        findings
            .filter(complete)
            .ok_or_else(|| format!("{tool} {}", output.complaint()))
    }

    /// Gives the findings in `path` the levels of the repository's own settings, which ESLint's `--rule` overrides.
    /// That takes another start, so it is done only for a finding that would count.
    pub async fn restore_levels(
        &self,
        path: &str,
        findings: &mut [Finding],
        deadline: Instant,
    ) -> Result<(), String> {
        let is_forced = |it: &Finding| self.codes.contains(&it.code.as_str());
        if self.tool != Tool::Eslint || !findings.iter().any(is_forced) {
            return Ok(());
        }
        let mut command = self.eslint_program();
        command.arg("--print-config").arg(self.argument(path));
        command.current_dir(self.folder);
        let output = process::run(command, String::new(), deadline)
            .await
            .map_err(|it| format!("{} {it}", self.tool))?;
        let settings: serde_json::Value = serde_json::from_str(&output.stdout)
            .map_err(|_| format!("{} {}", self.tool, output.complaint()))?;
        for finding in findings.iter_mut().filter(|it| is_forced(it)) {
            finding.level = output::eslint_level(&settings["rules"][&finding.code]);
        }
        Ok(())
    }

    /// With `./` before it, no file's name is taken for an option.
    fn argument(&self, path: &str) -> PathBuf {
        let file = self.root.join(path);
        Path::new(".").join(file.strip_prefix(self.folder).unwrap_or(&file))
    }

    fn command(&self, input: Input) -> Command {
        let mut command = match self.tool {
            Tool::Ruff => self.ruff(),
            Tool::Eslint => self.eslint(input),
            Tool::Clippy { tests } => return self.clippy(tests),
            Tool::Command(words) => {
                let in_repository = words[0].contains('/').then(|| self.root.join(&words[0]));
                let mut command =
                    in_repository.map_or_else(|| command_for(&words[0]), Command::new);
                for word in &words[1..] {
                    match input {
                        Input::Files(paths) if word == FILES => {
                            command.args(paths.iter().map(|it| self.argument(it)))
                        }
                        _ => command.arg(word),
                    };
                }
                return command;
            }
        };
        match input {
            Input::Files(paths) => command.args(paths.iter().map(|path| self.argument(path))),
            Input::Text { path, .. } => command.arg("--stdin-filename").arg(self.argument(path)),
        };
        command
    }

    /// The settings may ask for fixes, and a hook changes no file.
    fn ruff(&self) -> Command {
        let mut command = self.program(
            "ruff",
            &[".venv/bin/ruff", "venv/bin/ruff", ".venv/Scripts/ruff.exe"],
        );
        command.args([
            "check",
            "--output-format=json",
            "--no-fix",
            "--no-fix-only",
            "--no-cache",
            "--force-exclude",
        ]);
        command.args(
            self.codes
                .iter()
                .map(|code| format!("--extend-select={code}")),
        );
        command
    }

    fn eslint_program(&self) -> Command {
        let name = if cfg!(windows) {
            "eslint.cmd"
        } else {
            "eslint"
        };
        self.program(name, &[&format!("node_modules/.bin/{name}")])
    }

    fn eslint(&self, input: Input) -> Command {
        let mut command = self.eslint_program();
        command
            .arg("--format=json")
            .args(matches!(input, Input::Text { .. }).then_some("--stdin"));
        command.args(
            self.codes
                .iter()
                .map(|code| format!("--rule={}", serde_json::json!({ *code: "error" }))),
        );
        command
    }

    fn clippy(&self, tests: bool) -> Command {
        let mut command = Command::new("cargo");
        command
            .args(["clippy", "--quiet", "--no-deps", "--message-format=json"])
            .args(tests.then_some("--all-targets"));
        // Cargo would bring a tracked lock file up to date.
        command
            .args(self.nearest(&["Cargo.lock"]).map(|_| "--locked"))
            .arg("--");
        command.args(
            self.codes
                .iter()
                .map(|code| format!("--warn=clippy::{}", code.trim_start_matches("clippy::"))),
        );
        command
    }

    /// The repository's own copy, or else the one on the PATH.
    fn program(&self, name: &str, places: &[&str]) -> Command {
        self.nearest(places)
            .map_or_else(|| command_for(name), Command::new)
    }

    fn nearest(&self, places: &[&str]) -> Option<PathBuf> {
        self.folders()
            .flat_map(|folder| places.iter().map(|place| folder.join(place)))
            .find(|path| path.is_file())
    }

    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.folder
            .ancestors()
            .take_while(|folder| folder.starts_with(self.root))
    }

    /// Which of `paths`, which are sorted, a linter means. Cargo counts from the workspace, above its folder.
    pub fn locate(&self, named: &str, paths: &[&str]) -> Option<String> {
        let file = self
            .folders()
            .map(|folder| folder.join(named))
            .find(|file| file.exists())?;
        let parts = file
            .strip_prefix(self.root)
            .ok()?
            .components()
            .filter(|part| *part != Component::CurDir);
        let path = parts
            .map(|part| part.as_os_str().to_string_lossy())
            .collect::<Vec<_>>()
            .join("/");
        paths.binary_search(&path.as_str()).is_ok().then_some(path)
    }
}
