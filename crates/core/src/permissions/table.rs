//! The decision table: why a call would ask, and what lifts each reason.

use serde::{Deserialize, Serialize};

use super::file::{EDIT_FILE, WRITE_FILE};
use super::{Contract, Mode, Terms, UNNAMED_TEST};

/// A tool with one of these words in its name is taken to send, until its contract says otherwise.
const SENDING_WORDS: &[&str] = &["forward", "post", "reply", "send", "sendmail", "tweet"];

/// One reason for which a call asks. A call that only reads has none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// An edit tool writes a file in the working tree.
    Edit(Edit),
    /// An edit tool writes this file, outside the working tree or in `.git`.
    EditElsewhere(String),
    /// It runs code.
    Run,
    /// A command writes files.
    Write,
    /// A command that is not known to only read.
    Command,
    /// Git changes the repository.
    GitWrite,
    /// It pushes.
    Push,
    /// It sends mail or a message.
    Send,
    /// It changes something on another machine.
    Remote,
    /// Nothing is known of the tool with this name.
    UnknownTool(String),
    /// A shell line cannot be read, for this cause.
    Unparsed(String),
    /// It changes or deletes this test, which the user did not name.
    Test(String),
    /// A permissions file cannot be read: its name and the cause.
    Unreadable(String),
    /// It does what only the user may, in these words.
    UsersOwn(String),
}

/// What an edit tool does to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// It makes a new one.
    Create,
    /// It replaces all of one.
    Overwrite,
    /// It changes parts of one.
    Change,
    /// It deletes one.
    Delete,
}

/// The calls that an answer for the turn or the session covers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scope {
    /// Edits in the working tree.
    Edits,
    /// Edits of one file outside it.
    File(String),
    /// Commands that act on this machine.
    Commands,
    /// Changes on other machines.
    Remote,
    /// Calls of one tool.
    Tool(String),
}

/// What the table needs to know of the session.
#[derive(Clone, Copy, Debug)]
pub struct Circumstances<'a> {
    /// A person follows the session. The modes count only then.
    pub attended: bool,
    /// What the person has allowed for this turn and agent, or for the session.
    pub answered: &'a [Scope],
}

/// The table's answer on one need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// The mode or an earlier answer covers it.
    Free,
    /// `allow_tools` covers it.
    Allowed,
    /// A person must agree. With none to ask, the call is refused.
    Ask,
}

impl Terms {
    /// Whether `need` asks.
    pub fn rule_on(&self, need: &Need, circumstances: Circumstances) -> Ruling {
        let Some(scope) = need.scope() else {
            return Ruling::Ask;
        };
        let least_mode = if scope == Scope::Edits {
            Mode::AcceptEdits
        } else {
            Mode::Auto
        };
        if (circumstances.attended && self.mode >= least_mode)
            || circumstances.answered.contains(&scope)
        {
            return Ruling::Free;
        }
        let allowed = match need {
            Need::Edit(Edit::Create) => self.write_file,
            Need::Edit(Edit::Overwrite) => self.write_file || self.edit_file,
            Need::Edit(Edit::Change | Edit::Delete) => self.edit_file,
            _ => false,
        };
        if allowed {
            Ruling::Allowed
        } else {
            Ruling::Ask
        }
    }

    /// The need of a tool that neither edits nor runs a shell line. `reads` is the host's word that it only reads.
    pub fn need_of_tool(&self, tool: &str, reads: bool) -> Option<Need> {
        match self.contract(tool) {
            Some(Contract::Read) => None,
            Some(Contract::Edit) => Some(Need::Edit(Edit::Change)),
            Some(Contract::Run) => Some(Need::Run),
            Some(Contract::Remote) => Some(Need::Remote),
            Some(Contract::Send) => Some(Need::Send),
            None if reads => None,
            None if is_named_for_sending(tool) => Some(Need::Send),
            None => Some(Need::UnknownTool(tool.to_owned())),
        }
    }
}

fn is_named_for_sending(tool: &str) -> bool {
    let spaced = tool.chars().flat_map(|c| {
        c.is_uppercase()
            .then_some('_')
            .into_iter()
            .chain(c.to_lowercase())
    });
    spaced
        .collect::<String>()
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| SENDING_WORDS.contains(&word))
}

impl Need {
    /// What a broad answer to this need covers. `None` if it always asks.
    pub fn scope(&self) -> Option<Scope> {
        match self {
            Self::Edit(_) => Some(Scope::Edits),
            Self::EditElsewhere(path) => Some(Scope::File(path.clone())),
            Self::Run | Self::Write | Self::Command | Self::GitWrite => Some(Scope::Commands),
            Self::Remote => Some(Scope::Remote),
            Self::UnknownTool(name) => Some(Scope::Tool(name.clone())),
            Self::Push
            | Self::Send
            | Self::Unparsed(_)
            | Self::Test(_)
            | Self::Unreadable(_)
            | Self::UsersOwn(_) => None,
        }
    }

    /// Whether a slip of the finger must not approve it.
    pub fn is_high_risk(&self) -> bool {
        matches!(
            self,
            Self::Send | Self::Remote | Self::UnknownTool(_) | Self::UsersOwn(_)
        )
    }

    /// The name in `allow_tools` that covers it.
    pub fn allowing_tool(&self) -> Option<&'static str> {
        match self {
            Self::Edit(Edit::Create | Edit::Overwrite) => Some(WRITE_FILE),
            Self::Edit(Edit::Change | Edit::Delete) => Some(EDIT_FILE),
            _ => None,
        }
    }
}

/// The reason for the user, completing "it".
impl std::fmt::Display for Need {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Edit(Edit::Create) => write!(out, "creates a file"),
            Self::Edit(Edit::Overwrite) => write!(out, "overwrites a file"),
            Self::Edit(Edit::Change) => write!(out, "edits a file"),
            Self::Edit(Edit::Delete) => write!(out, "deletes a file"),
            Self::EditElsewhere(path) => write!(out, "writes outside the working tree: {path}"),
            Self::Run => write!(out, "runs code"),
            Self::Write => write!(out, "writes files"),
            Self::Command => write!(out, "runs a command that is not known to only read"),
            Self::GitWrite => write!(out, "changes the git repository"),
            Self::Push => write!(out, "pushes, which always asks"),
            Self::Send => write!(out, "sends a message, which always asks"),
            Self::Remote => write!(out, "changes something elsewhere"),
            Self::UnknownTool(name) => write!(out, "uses a tool with no known contract: {name}"),
            Self::Unparsed(cause) => {
                write!(out, "is a shell line that cannot be read in full: {cause}")
            }
            Self::Test(path) => write!(out, "{UNNAMED_TEST}: {path}"),
            Self::Unreadable(problem) => write!(
                out,
                "is made while the permissions cannot be read: {problem}"
            ),
            Self::UsersOwn(what) => write!(out, "{what}, which only the user may decide"),
        }
    }
}

/// The calls covered, as the dialog names them.
impl std::fmt::Display for Scope {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::Edits => "edits",
            Self::File(_) => "this file",
            Self::Commands => "commands",
            Self::Remote => "remote changes",
            Self::Tool(_) => "this tool",
        })
    }
}
