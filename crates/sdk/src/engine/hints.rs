//! The sentences that name one of our commands, which an embedder's users may not have.

/// A sentence or clause of a message that tells the user to type an `abide` command.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The word after `abide`, such as `allow`, `approvals`, `trust` or `check`. Of several, the main one.
    pub command: String,
    /// For `allow`, the rule to lift.
    pub rule: Option<String>,
    /// Our own wording.
    pub text: String,
}

impl Hint {
    /// The default for an engine with no state folder, which these commands cannot reach.
    pub(super) fn without_state(&self) -> String {
        match self.command.as_str() {
            "approvals" | "trust" => String::new(),
            _ => self.text.clone(),
        }
    }

    fn within(text: &str) -> Option<Self> {
        let last_in = |text: &str| {
            let marks = ["`abide ", ": abide "].into_iter();
            marks
                .filter_map(|mark| Some(text.rfind(mark)? + mark.len()))
                .max()
        };
        let start = last_in(text.split(" (").next()?).or_else(|| last_in(text))?;
        let mut words = text[start..].split([' ', '`']);
        let command = words.next()?.to_owned();
        let rule = words.next().filter(|_| command == "allow");
        Some(Self {
            rule: rule.map(|id| id.trim_end_matches(['.', ';', ',']).to_owned()),
            command,
            text: text.to_owned(),
        })
    }
}

/// `message`, with what `wording` makes of each hint. Indented and listed lines quote rules and code, and stay.
pub(crate) fn reworded(message: &str, wording: &dyn Fn(&Hint) -> String) -> String {
    let (mut lines, mut is_attached) = (Vec::new(), false);
    for line in message.lines() {
        is_attached = (is_attached && line != "</file>") || line.starts_with("<file path=");
        if is_attached || line.starts_with([' ', '-']) || Hint::within(line).is_none() {
            lines.push(line.to_owned());
            continue;
        }
        let (sender, said) = match line.rfind("). To overrule") {
            // What stands before that quotes code.
            Some(end) => line.split_at(end + "). ".len()),
            None => (line.strip_prefix("Abide: ")).map_or(("", line), |it| ("Abide: ", it)),
        };
        let clauses: Vec<String> = clauses(said)
            .map(|clause| Hint::within(clause).map_or_else(|| clause.into(), |it| wording(&it)))
            .filter(|clause| !clause.is_empty())
            .collect();
        let rest = clauses.join(" ");
        let has_news = !rest.is_empty() || sender.ends_with("). ");
        lines.extend(has_news.then(|| match rest.strip_suffix(';') {
            Some(open) => format!("{sender}{open}."),
            None => format!("{sender}{rest}").trim_end().to_owned(),
        }));
    }
    lines.join("\n")
}

/// A stop or a semicolon that a space follows ends one.
fn clauses(line: &str) -> impl Iterator<Item = &str> {
    let mut last = ' ';
    line.split(move |next| matches!((std::mem::replace(&mut last, next), next), ('.' | ';', ' ')))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn our_own_wording_changes_nothing_and_none_leaves_no_command(
            text in "(Abide: )?((Run `abide check`|type: abide allow x|é b|`a[`.] b`)[.;] ){0,5}End\\.",
        ) {
            prop_assert_eq!(reworded(&text, &|hint| hint.text.clone()), text.as_str());
            let silent = reworded(&text, &|_| String::new());
            prop_assert!(!silent.contains("abide ") && silent.ends_with("End."));
        }
    }
}
