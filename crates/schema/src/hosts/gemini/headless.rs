//! How it is run for one answer, with no tools and no hooks.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use abide_core::headless::{ChatRecipe, Heard, Job, Run};
use serde_json::{Value, json};

use crate::recipe::{texts, write, write_inside};

pub(super) struct Chat;

impl ChatRecipe for Chat {
    fn run(&self, job: &Job) -> io::Result<Run> {
        lend_login(job.scratch)?;
        // A trusted folder's settings are the only way to overrule the user's.
        let settings = json!({
            // With no tool it sends an empty list, which Google's API refuses. This one has nothing to list.
            "tools": { "core": ["list_background_processes"], "discoveryCommand": "", "sandbox": false },
            "hooksConfig": { "enabled": false },
            "skills": { "enabled": false },
            "experimental": { "enableAgents": false, "autoMemory": false },
            "context": { "includeDirectoryTree": false, "fileFiltering": { "respectGeminiIgnore": true } },
            "ide": { "enabled": false },
            // A long list of like entries is no loop.
            "model": { "disableLoopDetection": true, "skipNextSpeakerCheck": true },
        });
        write_inside(job, ".gemini/settings.json", settings)?;
        // Else `@path` in the text sends that file along.
        write_inside(job, ".geminiignore", "*\n")?;
        let mut run = Run::default();
        run.args([
            "--output-format",
            "stream-json",
            "--approval-mode",
            "default",
            "--extensions",
            "none",
        ]);
        // An empty list would allow all.
        run.args(["--allowed-mcp-server-names", "abide-allows-none"]);
        run.env("GEMINI_CLI_HOME", job.scratch)
            .env("GEMINI_SYSTEM_MD", write(job, "role.md", job.role)?);
        run.env("GEMINI_CLI_TRUST_WORKSPACE", "true")
            .env("NO_BROWSER", "true")
            .env_remove("GEMINI_SANDBOX");
        // It writes a report of each failure, with the whole text, to the temporary folder.
        run.env("TMPDIR", job.scratch);
        Ok(run)
    }

    fn read(&self, events: &[Value]) -> Heard {
        let said = events
            .iter()
            .filter(|it| it["type"] == "message" && it["role"] == "assistant");
        let complaint = texts(events, "result", "/error/message")
            .last()
            .or_else(|| texts(events, "error", "/message").last());
        Heard {
            reply: said.filter_map(|it| it["content"].as_str()).collect(),
            ended: texts(events, "result", "/status").any(|status| status == "success"),
            complaint: complaint.map(String::from),
        }
    }
}

/// Gives `home` the user's login and settings. Gemini CLI has no switch for saving a session or reading `GEMINI.md`,
/// so it gets a home of its own, without the folders and the instructions.
fn lend_login(home: &Path) -> io::Result<()> {
    let own = env::var_os("GEMINI_CLI_HOME")
        .filter(|it| !it.is_empty())
        .map(PathBuf::from)
        .or_else(env::home_dir);
    let own = std::path::absolute(own.ok_or_else(|| io::Error::other("there is no home folder"))?)?;
    fs::create_dir(home.join(".gemini"))?;
    for entry in fs::read_dir(own.join(".gemini")).into_iter().flatten() {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let lent = home.join(".gemini").join(&name);
        if !path.is_file()
            || name == "projects.json"
            || path.extension().is_some_and(|it| it == "md")
        {
            continue;
        } else if name == "settings.json" {
            // It rewrites settings that it finds outdated.
            fs::copy(path, lent)?;
        } else {
            link(&path, &lent)?;
        }
    }
    // It reads the nearest `.env` above its folder, which must not be a stranger's in `/tmp`.
    match own.join(".env") {
        path if path.is_file() => link(&path, &home.join(".env")),
        _ => fs::write(home.join(".env"), ""),
    }
}

/// With a link, a refreshed token reaches the user's own file.
fn link(original: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(original, link);
    #[cfg(not(unix))]
    return fs::hard_link(original, link).or_else(|_| fs::copy(original, link).map(drop));
}
