//! Tells the user's own words from what is pasted into a prompt.

use abide_core::english::{Class, is_item};

/// The prompt without what is pasted into it.
pub(crate) fn own_words(prompt: &str) -> String {
    let own = blocks(prompt).into_iter().filter_map(|it| {
        if let Block::Own(line) = it {
            Some(line)
        } else {
            None
        }
    });
    own.collect::<Vec<_>>().join("\n")
}

pub(super) enum Block<'a> {
    Own(&'a str),
    Fenced(Vec<&'a str>),
}

/// Sets apart what is pasted: fences, quotations, indented text, shell transcripts and a host's `<tag>` blocks.
pub(super) fn blocks(prompt: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines) = (Vec::new(), prompt.lines().peekable());
    while let Some(line) = lines.next() {
        let text = line.trim();
        let tag = text
            .strip_prefix('<')
            .and_then(|rest| rest.split([' ', '>']).next())
            .map(|name| format!("</{name}>"));
        if text.starts_with("```") || text.starts_with("~~~") {
            blocks.push(Block::Fenced(
                lines
                    .by_ref()
                    .map(str::trim)
                    .take_while(|it| !it.starts_with(&text[..3]))
                    .collect(),
            ));
        } else if is_repro_heading(text) {
            while lines
                .next_if(|line| line.trim().is_empty() || is_item(line))
                .is_some()
            {}
        } else if text
            .strip_suffix(':')
            .is_some_and(|title| Class::OutputHeading.has(title))
        {
            lines.next_if(|line| !line.trim_start().starts_with(['`', '~']));
        } else if let Some(end) = tag {
            let _ = std::iter::once(line)
                .chain(lines.by_ref())
                .find(|line| line.contains(&end));
        } else if is_indented(&line) {
            let rest = std::iter::from_fn(|| lines.next_if(is_indented));
            blocks.push(Block::Fenced(
                std::iter::once(line).chain(rest).map(str::trim).collect(),
            ));
        } else if !text.is_empty() && !text.starts_with(['>', '$']) {
            blocks.push(Block::Own(text));
            if announces_quotation(text) {
                // Another's words follow, up to their closing quote or the end of the paragraph.
                while lines.next_if(|line| line.trim().is_empty()).is_some() {}
                let is_theirs =
                    |line: &&str| !line.trim().is_empty() && !line.starts_with(['`', '~', '>']);
                while lines
                    .next_if(is_theirs)
                    .is_some_and(|line| !line.ends_with('"'))
                {}
            }
        }
    }
    blocks
}

fn is_indented(line: &&str) -> bool {
    (line.starts_with("    ") || line.starts_with('\t')) && !line.trim().is_empty()
}

fn announces_quotation(line: &str) -> bool {
    line.strip_suffix(':').is_some_and(|text| {
        Class::BeforeQuotation
            .phrases()
            .any(|end| text.ends_with(end))
    })
}

/// The steps of a bug report say what its author did.
fn is_repro_heading(line: &str) -> bool {
    Class::ReproHeading.has(line.trim_matches(['#', '*', ':', ' ']))
}
