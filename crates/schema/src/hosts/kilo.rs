//! Kilo's command line. It grew out of OpenCode 1, and runs the same plugin.

use std::path::Path;

use abide_core::Decision;
use abide_core::headless::{ChatRecipe, JudgeRecipe};

use super::opencode::{OpenCode, Recipe};
use crate::environment::Environment;
use crate::host::Host;
use crate::request::{PayloadError, Request};
use crate::settings::{InstructionFiles, Settings};
use crate::support::Support;

const RECIPE: Recipe = Recipe {
    program: "kilo",
    prefix: "KILO",
    package: "@kilocode/plugin",
    // A daemon would not see these variables, and Kilo's cloud would get a copy of the session.
    switches: &["KILO_NO_DAEMON", "KILO_DISABLE_SESSION_INGEST"],
};

pub(crate) struct Kilo;

impl Host for Kilo {
    fn name(&self) -> &'static str {
        "kilo"
    }

    fn title(&self) -> &'static str {
        "Kilo"
    }

    fn support(&self) -> Support {
        Support {
            versions: &["7.7.7"],
            ..OpenCode.support()
        }
    }

    fn read(
        &self,
        payload: &[u8],
        environment: Environment,
    ) -> Result<Option<Request>, PayloadError> {
        OpenCode.read(payload, environment)
    }

    fn reply(&self, request: &Request, decision: &Decision) -> Option<String> {
        OpenCode.reply(request, decision)
    }

    fn settings(&self) -> Settings {
        Settings {
            file: ".kilo/plugins/abide.js",
            personal: ".config/kilo/plugins/abide.js",
            ..OpenCode.settings()
        }
    }

    fn probe(&self, command: &str, folder: &Path) -> String {
        OpenCode.probe(command, folder)
    }

    fn instruction_files(&self) -> InstructionFiles {
        InstructionFiles {
            places: &[(".kilo/rules/", ".md"), (".kilocode/rules/", ".md")],
            folder: ".config/kilo",
            global: &["AGENTS.md"],
            ..InstructionFiles::default()
        }
    }

    fn chat(&self) -> Option<&'static dyn ChatRecipe> {
        Some(&RECIPE)
    }

    fn judge(&self) -> Option<&'static dyn JudgeRecipe> {
        Some(&RECIPE)
    }

    fn task_arguments(&self, task: &str) -> Vec<String> {
        OpenCode.task_arguments(task)
    }
}
