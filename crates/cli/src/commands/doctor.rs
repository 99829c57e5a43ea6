//! `abide doctor`.

use abide_core::text::{count, printable};
use abide_tools::doctor::{self, Health};

use crate::environment;
use crate::output::{self, BOLD, DIM, ERROR, GOOD};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Doctor {
    /// Look only at the health of the rules, as in CI: what they name that is gone, contradictions, overruling, linters
    #[arg(long)]
    rules: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

impl Doctor {
    pub fn run(self) -> anyhow::Result<Status> {
        let engine = environment::engine()?;
        let findings = if self.rules {
            doctor::examine_health(&engine)
        } else {
            doctor::examine(&engine, &environment::installer(&engine)?)
        };
        let problems = findings
            .iter()
            .filter(|finding| finding.health == Health::Problem)
            .count();
        let status = if problems == 0 {
            Status::Clean
        } else {
            Status::Broken
        };
        if self.json {
            return output::json(&findings).map(|()| status);
        }
        for group in findings.chunk_by(|a, b| a.subject == b.subject) {
            say!("{BOLD}{}{BOLD:#}", group[0].subject);
            for finding in group {
                let (style, label) = match finding.health {
                    Health::Good => (GOOD, "ok"),
                    Health::Note => (DIM, "note"),
                    Health::Problem => (ERROR, "problem"),
                };
                say!("  {style}{label:8}{style:#}{}", printable(&finding.text));
                finding
                    .fix
                    .iter()
                    .for_each(|fix| say!("{:10}{DIM}->{DIM:#} {}", "", printable(fix)));
            }
        }
        say!(
            "\n{}.",
            if problems == 0 {
                "No problems".into()
            } else {
                count(problems, "problem")
            }
        );
        Ok(status)
    }
}
