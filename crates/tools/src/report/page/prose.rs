//! A sentence with Markdown's code spans set as code and its stars gone. All else stays as it is written.

use askama::Template;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::words::clean;

#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for (text, code) in pieces %}{{ text }}{% if !code.is_empty() %}<code>{{ code }}</code>{% endif %}{% endfor %}"
)]
pub(super) struct Prose {
    /// Plain text, and the code that follows it.
    pieces: Vec<(String, String)>,
}

impl Prose {
    /// Of at most `limit` characters of `text`.
    pub fn new(text: &str, limit: usize) -> Self {
        let text = clean(text, limit);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (event, at) in Parser::new(&text).into_offset_iter() {
            let has_stars = text[at.clone()].starts_with("**");
            let (mark, code) = match event {
                Event::Code(code) => (at, code.to_string()),
                Event::Start(Tag::Strong) if has_stars => (at.start..at.start + 2, String::new()),
                Event::End(TagEnd::Strong) if has_stars => (at.end - 2..at.end, String::new()),
                _ => continue,
            };
            pieces.push((text[done..mark.start].to_owned(), code));
            done = mark.end;
        }
        pieces.push((text[done..].to_owned(), String::new()));
        Self { pieces }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_marks_are_lost_and_no_markup_gets_through() {
        let marked = Prose::new("**Never** use `<a>` in __init__ or src/**.", 99).to_string();
        assert_eq!(
            marked,
            "Never use <code>&#60;a&#62;</code> in __init__ or src/**."
        );

        let parts = [
            "**", "*", "`", " ", "é", "<b>", "[", "](", ")", "_", "\\", "# ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..12).filter_map(|_| random.choice(parts)).collect();
            let html = Prose::new(&text, 99).to_string();
            assert_eq!(
                html.matches('é').count(),
                text.matches('é').count(),
                "{text}"
            );
            assert!(!html.contains("<b>"), "{text}");
        }
    }
}
