//! What `init` and `compile` share: choosing who reads the instruction files, and showing what came of it.

use std::collections::BTreeSet;
use std::time::Duration;

use abide::{
    Check, Engine, Layer, ModelReader, Offline, ReadBy, Reader, ReadingRequest, Revision, Rule,
    Standing, plain_words,
};
use abide_core::text::{count, printable, shorten};
use abide_schema::{HOSTS, Host};
use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

use crate::environment;
use crate::output::{self, BOLD, DIM, ERROR, GOOD, WARNING};
use crate::status::Status;

/// The rules that the closing screen has room for.
const SCREEN_LINES: usize = 24;

#[derive(clap::Args)]
#[group(id = "reader")]
pub struct Choice {
    /// Have your agent read the instruction files, without asking you first
    #[arg(long, short)]
    yes: bool,
    #[arg(help = format!(
        "The same with this one: {}, or openai for the server of `abide login openai`",
        abide_schema::host_names(|host| host.chat().is_some()).join(", "),
    ))]
    #[arg(long, value_name = "HOST")]
    agent: Option<String>,
    /// Call no model; only plain English sentences become checks
    #[arg(long, conflicts_with_all = ["yes", "agent"])]
    pub offline: bool,
}

impl Choice {
    /// Whether a flag has chosen, so that the user expects no question.
    pub fn is_made(&self) -> bool {
        self.yes || self.offline || self.agent.is_some()
    }

    /// Who is to read `layers`, once the user has agreed. `None` if nothing waits, or no model is to be called.
    /// The hosts that the user has `named` come first.
    pub fn reader(
        &self,
        engine: &Engine,
        layers: &[Layer],
        named: &[&dyn Host],
    ) -> anyhow::Result<Option<ModelReader>> {
        let chosen = self
            .agent
            .as_deref()
            .map(|name| by_name(engine, name))
            .transpose()?;
        let has_agreed = self.yes || chosen.is_some();
        if self.offline || !(has_agreed || output::can_ask()) {
            return Ok(None);
        }
        let requests: Vec<ReadingRequest> = layers
            .iter()
            .flat_map(|layer| engine.requests(*layer))
            .flatten()
            .collect();
        if requests.is_empty() {
            return Ok(None);
        }
        let Some(reader) = chosen.or_else(|| installed(engine, named)) else {
            output::warning(
                "no coding agent is on the PATH to read the instruction files, and no server is set up",
            );
            return Ok(None);
        };
        let files: BTreeSet<&str> = requests
            .iter()
            .flat_map(|it| &it.files)
            .map(String::as_str)
            .collect();
        say!(
            "\n{BOLD}{}{BOLD:#} can turn your rules into checks, in {}, with the model that it is set up for.",
            printable(&reader.to_string()),
            count(requests.len(), "request")
        );
        say!(
            "  It gets: {}",
            printable(&Vec::from_iter(files).join(", "))
        );
        say!(
            "  With them go the names of files and folders, and the project's scripts. Secrets are masked."
        );
        say!(
            "  If a check fails its proof, one more request carries a few source lines or commit messages."
        );
        let agrees = has_agreed
            || ["", "y", "yes"].contains(&&*output::ask("Send them? [Y/n]")?.to_lowercase());
        Ok(agrees.then(|| reader.timeout(environment::read_timeout())))
    }
}

fn by_name(engine: &Engine, name: &str) -> anyhow::Result<ModelReader> {
    if name == "openai" {
        return engine
            .server_reader()?
            .context("no server is set up; run `abide login openai`");
    }
    ModelReader::host(abide_tools::refine::host(name)?.name())
        .with_context(|| format!("{name} cannot read for Abide"))
}

fn installed(engine: &Engine, named: &[&dyn Host]) -> Option<ModelReader> {
    let installer = environment::installer(engine).ok()?;
    let host = named
        .iter()
        .chain(HOSTS)
        .find(|host| host.chat().is_some() && installer.on_path(host.program()).is_some());
    host.and_then(|host| ModelReader::host(host.name()))
        .or_else(|| engine.server_reader().ok().flatten())
}

/// A reader with a progress bar.
struct Watched<'a> {
    reader: &'a ModelReader,
    bar: ProgressBar,
}

#[async_trait::async_trait]
impl Reader for Watched<'_> {
    async fn read(&self, request: &ReadingRequest) -> Result<Option<String>, String> {
        let verb = if request.is_repair {
            "mending"
        } else {
            "reading"
        };
        self.bar
            .set_message(format!("{verb} {}", printable(&request.files.join(", "))));
        self.reader.read(request).await
    }

    fn progress(&self, done: usize, known: usize) {
        self.bar.set_length(known as u64);
        self.bar.set_position(done as u64);
    }
}

/// Reads, proves and stores `layer`. The status tells whether the model has read it all.
pub fn read(
    engine: &Engine,
    layer: Layer,
    reader: Option<&ModelReader>,
) -> anyhow::Result<(Revision, Status)> {
    let Some(reader) = reader else {
        return Ok((engine.blocking().read(layer, &Offline)?, Status::Clean));
    };
    let style =
        ProgressStyle::with_template("{spinner} [{bar:20}] {pos}/{len} {elapsed} {wide_msg}")?;
    let bar = ProgressBar::new(1).with_style(style.progress_chars("=> "));
    bar.enable_steady_tick(Duration::from_millis(200));
    let revision = engine.blocking().read(
        layer,
        &Watched {
            reader,
            bar: bar.clone(),
        },
    );
    bar.finish_and_clear();
    let revision = revision?;
    revision.rejected.iter().for_each(output::warning);
    revision
        .failures
        .iter()
        .for_each(|it| warn!("{ERROR}error{ERROR:#}: {}", printable(&it.to_string())));
    if revision.requests == 0 {
        return Ok((revision, Status::Clean));
    }
    let (left, flag) = (count(revision.requests, "request"), flag_of(layer));
    warn!(
        "What was read is kept. {left} got no whole answer; `abide compile{flag}` goes on from there."
    );
    Ok((revision, Status::Failed))
}

/// What `abide compile` needs to work on `layer`.
pub fn flag_of(layer: Layer) -> &'static str {
    match layer {
        Layer::Global => " --global",
        Layer::Personal => " --personal",
        _ => "",
    }
}

/// What blocks, what asks and what advises, on one screen.
pub fn screen(engine: &Engine, rules: &[Rule]) {
    let standings = engine.standings(rules);
    let group = |wanted: Standing| {
        let mut own: Vec<&Rule> = rules
            .iter()
            .zip(&standings)
            .filter(|it| *it.1 == wanted)
            .map(|it| it.0)
            .collect();
        own.sort_by_key(|rule| rule.failure().is_none());
        own
    };
    let groups = [
        (GOOD, "Blocks", Standing::Blocks),
        (WARNING, "Asks", Standing::Asks),
        (BOLD, "Advises", Standing::Advises),
    ];
    let groups = groups.map(|(style, title, standing)| (style, title, group(standing)));
    let mut room = SCREEN_LINES;
    for (at, (style, title, own)) in groups
        .iter()
        .enumerate()
        .filter(|(_, group)| !group.2.is_empty())
    {
        let reserved: usize = groups[at + 1..]
            .iter()
            .map(|later| later.2.len().min(4))
            .sum();
        let shown = own.len().min(room - reserved);
        room -= shown;
        say!("{style}{title}{style:#}");
        let width = own[..shown]
            .iter()
            .map(|rule| place(rule).chars().count())
            .max()
            .unwrap_or(0);
        for rule in &own[..shown] {
            say!(
                "{}",
                fitted(&format!(
                    "  {:width$}  {}: {}",
                    place(rule),
                    printable(&rule.id),
                    plain_words(rule)
                ))
            );
        }
        (own.len() > shown).then(|| say!("  {DIM}and {} more{DIM:#}", own.len() - shown));
    }
    say!(
        "{} `abide explain` lists them.",
        Standing::totals(&standings)
    );
}

/// Each change to the rubric, in plain words.
pub fn changes(revision: &Revision) {
    // Sentences that the patterns could make nothing of give way to a model's readings by the dozen.
    let is_news =
        |rule: &&Rule| rule.check.is_exact() || rule.source.reader != Some(ReadBy::Offline);
    for rule in revision.removed.iter().filter(is_news) {
        say!(
            "{DIM}- {}  {}  {}{DIM:#}",
            place(rule),
            printable(&rule.id),
            plain_words(rule)
        );
    }
    for rule in &revision.added {
        say!(
            "{GOOD}+{GOOD:#} {}  {}  {}",
            place(rule),
            printable(&rule.id),
            plain_words(rule)
        );
        if !matches!(rule.check, Check::Deferred(_)) {
            proof_note(rule).inspect(|note| say!("    {WARNING}{}{WARNING:#}", printable(note)));
        }
    }
}

/// What the proof said of a rule, if anything.
pub fn proof_note(rule: &Rule) -> Option<String> {
    match (rule.failure(), rule.proof.as_ref()?.history) {
        (Some((_, cause)), _) => Some(format!("Not proved: {cause}.")),
        (None, rate) => Some(format!("Often broken: {}.", rate?)),
    }
}

fn place(rule: &Rule) -> String {
    printable(&rule.source.path).into_owned()
        + &rule
            .source
            .line
            .map(|line| format!(":{line}"))
            .unwrap_or_default()
}

/// Cut to the terminal's width. A pipe gets it all.
fn fitted(line: &str) -> std::borrow::Cow<'_, str> {
    let size = std::io::IsTerminal::is_terminal(&std::io::stdout())
        .then(ratatui::crossterm::terminal::size);
    shorten(
        line,
        size.and_then(Result::ok)
            .map_or(usize::MAX, |(width, _)| usize::from(width).max(60)),
    )
}
