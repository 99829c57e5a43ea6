//! `init` offers the user's own agent as the judge of their questions.

use abide::{Engine, Rule};
use abide_core::text::{count, env_line};
use abide_schema::Host;
use abide_tools::install::Installer;
use abide_tools::login::{Login, PROVIDERS};

use crate::output::{self, BOLD, DIM};

/// It spends the user's quota, so only a typed yes sets it up. Unless `may_ask`, the way to it is only named.
pub fn judge(
    engine: &Engine,
    installer: &Installer,
    hosts: &[&dyn Host],
    may_ask: bool,
) -> anyhow::Result<()> {
    let settings = installer.state.join(".env");
    let has_chosen = || {
        let text = std::fs::read_to_string(&settings).unwrap_or_default();
        let mut names = text.lines().filter_map(env_line).map(|(name, _)| name);
        names.any(|name| name == "ABIDE_PROVIDER")
            || (installer.environment)("ABIDE_PROVIDER").is_some()
    };
    let questions = engine.rules().into_iter().filter(Rule::is_question).count();
    if questions == 0 || !matches!(engine.model(), Ok(None)) || has_chosen() {
        return Ok(());
    }
    let installed = hosts
        .iter()
        .filter(|host| installer.on_path(host.program()).is_some());
    let mut able = installed.filter_map(|host| {
        let provider = PROVIDERS.iter().find(|it| it.name == host.name())?;
        Some((host.title(), provider))
    });
    let Some((title, provider)) = able.next() else {
        return Ok(());
    };
    let (rules, name) = (count(questions, "rule"), provider.name);
    if !may_ask {
        say!(
            "{DIM}{title} can judge {rules} that no check decides, on your quota: abide login {name}{DIM:#}"
        );
        return Ok(());
    }
    say!("\n{BOLD}{title}{BOLD:#} can judge {rules} that no check decides, with no key.");
    say!("  It gets each turn's diff in one call, on your quota. `abide report` shows the cost.");
    let answer =
        output::ask("Use it as the judge, in all your repositories? [y/N]").unwrap_or_default();
    if ["y", "yes"].contains(&&*answer.to_lowercase()) {
        let (key, address, model) = (None, None, None);
        Login {
            provider,
            key,
            address,
            model,
        }
        .save(&settings)?;
        say!("{title} is the judge. `abide login none` ends that.");
    }
    Ok(())
}
