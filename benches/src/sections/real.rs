//! Real repositories, with their own rules: each of the latest commits is played as one turn of an agent.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use abide_core::text::shell_word;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::Bench;
use crate::history::{self, Commit, Edit};
use crate::project::Project;
use crate::race::Job;
use crate::workload::CLEAN_COMMAND;

const RUBRIC: &str = ".abide/rubric.json";

/// A session's turns. Its first one finds nothing pinned.
const TURNS: usize = 4;

/// The targets: a call's median and 95th percentile to `git --version`, and a turn's start and end to `git status`.
const TARGETS: [f64; 4] = [2.0, 6.0, 2.0, 2.0];

/// The time of each hook, as a multiple of its repository's floor.
#[derive(Default)]
struct Ratios {
    calls: Vec<f64>,
    starts: Vec<f64>,
    stops: Vec<f64>,
}

pub fn run(bench: &Bench) -> Result<()> {
    let Some(folder) = &bench.repositories else {
        return Ok(());
    };
    let mut sources: Vec<PathBuf> = fs::read_dir(folder)?
        .flatten()
        .map(|it| it.path())
        .collect();
    sources.sort();
    println!(
        "\n## Real repositories\n\n| Repository | Commit | Rules | Calls | `git --version`, ms | Call, median | Call, 95th \
         | `git status`, ms | Turn start | Stop | Turn start, no rubric | Stop, no rubric |\n|---|---|{}",
        "--:|".repeat(10)
    );
    let mut all: [Ratios; 2] = Default::default();
    for source in sources {
        let [stored, bare] =
            repository(bench, &source).with_context(|| source.display().to_string())?;
        for (all, mut own) in all.iter_mut().zip([stored, bare]) {
            all.calls.append(&mut own.calls);
            all.starts.append(&mut own.starts);
            all.stops.append(&mut own.stops);
        }
    }
    let judged = |figure: f64, at: usize| {
        let verdict = if figure <= TARGETS[at] {
            "met"
        } else {
            "**missed**"
        };
        format!("{figure:.2} ({}×: {verdict})", TARGETS[at])
    };
    print_row("All | | ", &all, ["".into(), "".into()], &judged);
    Ok(())
}

fn repository(bench: &Bench, source: &Path) -> Result<[Ratios; 2]> {
    let rubric = fs::read_to_string(source.join(RUBRIC)).context(RUBRIC)?;
    let parsed: Value = serde_json::from_str(&rubric)?;
    let listed = parsed["sources"].as_array().into_iter().flatten();
    let instructions: Vec<&str> = listed.filter_map(|it| it["path"].as_str()).collect();
    let commits = history::commits(source, (bench.rounds / 10).max(1), &instructions)?;
    ensure!(!commits.is_empty(), "it has no history");

    let mut plays = [
        Play::new(bench, source, Some(&rubric))?,
        Play::new(bench, source, None)?,
    ];
    // Git rereads each file that is as new as its index.
    std::thread::sleep(Duration::from_millis(1100));
    for (index, commit) in commits.iter().enumerate() {
        for play in &mut plays {
            play.turn(commit, index % TURNS == 0)
                .with_context(|| commit.subject.clone())?;
        }
    }
    let floors = [&plays[0].versions, &plays[0].statuses]
        .map(|it| format!("{:.2}", percentile(it, 50) * 1e3));
    let ratios = plays.map(Play::ratios);
    let head = history::git(source, &["rev-parse", "--short=8", "HEAD"])?;
    let (name, rules) = (
        source.file_name().unwrap_or_default().display(),
        parsed["rules"].as_array(),
    );
    let start = format!("{name} | {} | {}", head.trim(), rules.map_or(0, Vec::len));
    print_row(&start, &ratios, floors, &|figure, _| format!("{figure:.2}"));
    Ok(ratios)
}

fn print_row(
    start: &str,
    [stored, bare]: &[Ratios; 2],
    floors: [String; 2],
    shown: &dyn Fn(f64, usize) -> String,
) {
    let turns = [stored, bare].map(|it| {
        let (start, stop) = (percentile(&it.starts, 50), percentile(&it.stops, 50));
        format!("{} | {}", shown(start, 2), shown(stop, 3))
    });
    println!(
        "| {start} | {} | {} | {} | {} | {} | {} |",
        stored.calls.len(),
        floors[0],
        shown(percentile(&stored.calls, 50), 0),
        shown(percentile(&stored.calls, 95), 1),
        floors[1],
        turns.join(" | ")
    );
}

fn percentile(figures: &[f64], percent: usize) -> f64 {
    let mut figures = figures.to_vec();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() * percent / 100]
}

/// One clone, and the seconds that were measured in it.
struct Play<'a> {
    project: Project<'a>,
    hooks: Ratios,
    versions: Vec<f64>,
    statuses: Vec<f64>,
}

impl<'a> Play<'a> {
    fn new(bench: &'a Bench, source: &Path, rubric: Option<&str>) -> Result<Self> {
        let project = Project::clone_of(bench, source)?;
        if let Some(rubric) = rubric {
            project.put(RUBRIC, rubric)?;
        }
        Ok(Self {
            project,
            hooks: Ratios::default(),
            versions: Vec::new(),
            statuses: Vec::new(),
        })
    }

    fn turn(&mut self, commit: &Commit, is_first: bool) -> Result<()> {
        for Edit { path, before, .. } in &commit.edits {
            match before {
                Some(text) => self.project.put(path, text)?,
                None => drop(fs::remove_file(self.project.root.join(path))),
            }
        }
        self.project.commit()?;
        self.project.settle_index()?;
        if is_first {
            self.project.new_session();
            self.hook("SessionStart", json!({"source": "startup"}))?;
        }
        self.status()?;
        let start = self.hook("UserPromptSubmit", json!({"prompt": commit.subject}))?;
        self.hooks.starts.push(start);

        let first = shell_word(&commit.edits[0].path);
        self.shell(&format!(
            "git log --oneline -5 -- {first} && rg -n TODO {first} | head -20"
        ))?;
        commit.edits.iter().try_for_each(|edit| self.edit(edit))?;
        self.shell("make test 2>&1 | tail -30")?;
        self.shell(CLEAN_COMMAND)?;
        self.shell(&format!(
            "git add {first} && git commit -m {}",
            shell_word(&commit.subject)
        ))?;

        self.status()?;
        let stop = self.hook("Stop", json!({"last_assistant_message": "Done."}))?;
        self.hooks.stops.push(stop);
        Ok(())
    }

    fn edit(
        &mut self,
        Edit {
            path,
            before,
            after,
        }: &Edit,
    ) -> Result<()> {
        let file = self.project.root.join(path);
        if before.is_some() {
            self.call(
                "PreToolUse",
                self.project.tool("Read", json!({"file_path": file})),
            )?;
        }
        let mut call = self
            .project
            .tool("Write", json!({"file_path": file, "content": after}));
        self.call("PreToolUse", call.clone())?;
        self.project.put(path, after)?;
        call["tool_response"] = json!({"filePath": file, "originalFile": before});
        self.call("PostToolUse", call)
    }

    /// The command is reported, and never run.
    fn shell(&mut self, command: &str) -> Result<()> {
        let mut call = self.project.shell(command);
        self.call("PreToolUse", call.clone())?;
        call["tool_response"] = json!({"stdout": "ok", "stderr": ""});
        self.call("PostToolUse", call)
    }

    fn call(&mut self, event: &str, fields: Value) -> Result<()> {
        self.versions.push(seconds(&self.project.git("--version"))?);
        let time = self.hook(event, fields)?;
        self.hooks.calls.push(time);
        Ok(())
    }

    fn status(&mut self) -> Result<()> {
        self.statuses.push(seconds(&self.project.git("status"))?);
        Ok(())
    }

    /// Real work may break a rule, so any reply will do that tells of no failure.
    fn hook(&self, event: &str, fields: Value) -> Result<f64> {
        let is_sound =
            |reply: &str| !reply.contains("was not checked") && !self.project.has_logged_error();
        seconds(&self.project.hook(event, fields).expect(is_sound))
    }

    fn ratios(self) -> Ratios {
        let to = |floor: &[f64], times: Vec<f64>| {
            let floor = percentile(floor, 50);
            times.into_iter().map(|time| time / floor).collect()
        };
        Ratios {
            calls: to(&self.versions, self.hooks.calls),
            starts: to(&self.statuses, self.hooks.starts),
            stops: to(&self.statuses, self.hooks.stops),
        }
    }
}

fn seconds(job: &Job) -> Result<f64> {
    Ok(job.run()?.0.as_secs_f64())
}
